"""The papers behind the preprocessing steps, as a manuscript lists them."""

BAEK = (
    "Baek SJ, Park A, Ahn YJ, Choo J (2015) Baseline correction using asymmetrically reweighted "
    "penalized least squares smoothing. Analyst 140:250-257."
)
BARNES = (
    "Barnes RJ, Dhanoa MS, Lister SJ (1989) Standard normal variate transformation and "
    "de-trending of near-infrared diffuse reflectance spectra. Appl Spectrosc 43:772-777."
)
BROADHURST = (
    "Broadhurst D, Goodacre R, Reinke SN, et al. (2018) Guidelines and considerations for the use "
    "of system suitability and quality control samples in mass spectrometry assays applied in "
    "untargeted clinical metabolomic studies. Metabolomics 14:72."
)
DIETERLE = (
    "Dieterle F, Ross A, Schlotterbeck G, Senn H (2006) Probabilistic quotient normalization as "
    "robust method to account for dilution of complex biological mixtures. Application in 1H NMR "
    "metabonomics. Anal Chem 78:4281-4290."
)
DUNN = (
    "Dunn WB, Broadhurst D, Begley P, et al. (2011) Procedures for large-scale metabolic "
    "profiling of serum and plasma using gas chromatography and liquid chromatography coupled to "
    "mass spectrometry. Nat Protoc 6:1060-1083."
)
DURBIN = (
    "Durbin BP, Hardin JS, Hawkins DM, Rocke DM (2002) A variance-stabilizing transformation for "
    "gene-expression microarray data. Bioinformatics 18:S105-S110."
)
GELADI = (
    "Geladi P, MacDougall D, Martens H (1985) Linearization and scatter-correction for "
    "near-infrared reflectance spectra of meat. Appl Spectrosc 39:491-500."
)
SAVITZKY = (
    "Savitzky A, Golay MJE (1964) Smoothing and differentiation of data by simplified least "
    "squares procedures. Anal Chem 36:1627-1639."
)
TROYANSKAYA = (
    "Troyanskaya O, Cantor M, Sherlock G, et al. (2001) Missing value estimation methods for DNA "
    "microarrays. Bioinformatics 17:520-525."
)
VAN_DEN_BERG = (
    "van den Berg RA, Hoefsloot HCJ, Westerhuis JA, Smilde AK, van der Werf MJ (2006) Centering, "
    "scaling, and transformations: improving the biological information content of metabolomics "
    "data. BMC Genomics 7:142."
)
