from markerbench.reading import build, paste_table, propose


def read_text(text, **choices):
    return build(propose(paste_table(text), **choices))


def groups(dataset):
    return dataset.annotation(dataset.roles.group)


def notice(dataset, code):
    (found,) = (each.message for each in dataset.notices if each.code == code)
    return found


PLAIN = """\
Sample,Group,Alanine,β-Glucose,Urea
S1,control,1234.5,0.25,31.5
S2,control,2234.75,0.5,28.25
S3,control,1834.25,0.75,42.25
S4,case,3234.5,1.25,55.5
S5,case,4234.5,1.5,67.75
S6,case,3934.5,1.75,71.5
"""
