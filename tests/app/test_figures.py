import base64
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from markerbench.dataset import Dataset
from markerbench.design import MOST_GROUPS
from markerbench.methods import METHODS
from markerbench_app import theme
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.colours import NEUTRAL, group_colours, method_colour
from markerbench_app.figures.export import (
    SINGLE_COLUMN,
    Drawing,
    Paper,
    figure_bytes,
    figure_image,
)
from markerbench_app.figures.figure import Figure, Style

NAMES = ["PC 18:1 <LOD", "<b>x", "β-Alanine & α", "4-Hydroxyphenylacetate sulfate (isomer 2)"]


def figure_of(draw, **details):
    return Figure("test", "Test", "A test.", draw, None, **{"simulated": False, **details})


def words_in(figure, paper=SINGLE_COLUMN):
    svg = ElementTree.fromstring(figure_bytes(figure, "svg", paper))
    return "".join("".join(text.text.split()) for text in svg.findall(".//{*}text"))


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def red_line(canvas):
    canvas.plot("x", "y").line([-1, 1], [0, 0], canvas.group_colour("g"), weight=1)


RED_LINE = figure_of(red_line, groups={"g": "#ff0000"})


@pytest.mark.parametrize("sideways", [False, True])
def test_no_name_is_dropped_cut_or_taken_for_markup(sideways):
    names = [f"{name} {number}" for number in range(5) for name in NAMES]

    def draw(canvas):
        axes = [Axis(categories=names), Axis("p<0.05", limits=(-2, 2))]
        plot = canvas.plot(*(axes[::-1] if sideways else axes))
        plot.bars(range(len(names)), np.ones(len(names)), "#0072b2", "<i>legend")

    figure = figure_of(draw, simulated=True)
    written = words_in(figure)
    for text in [*names, "p<0.05", "<i>legend", "−2", "Simulated data"]:
        assert text.replace(" ", "") in written
    image = pixels(figure_image(figure, Paper(dpi=300)))
    for edge in (image[0], image[-1], image[:, 0], image[:, -1]):
        assert (edge == 255).all()


@pytest.mark.parametrize("suffix", ["png", "tiff"])
def test_images_have_the_size_and_line_weight_asked_for(suffix):
    theme.set_mode("dark")
    image = QImage.fromData(figure_bytes(RED_LINE, suffix, Paper(85, 600, Style(font_size=10.5))))
    assert image.width() == round(85 / 25.4 * 600)
    assert image.dotsPerMeterX() * 0.0254 == pytest.approx(600, abs=0.5)
    assert image.pixelColor(0, 0) == QColor("white")
    down = pixels(image)[:, image.width() // 3]
    thickness = ((down[:, 0] > 200) & (down[:, 1] < 128)).sum()
    assert thickness == pytest.approx(1.5 / 96 * 600, abs=1)


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_the_unit_of_measurement_does_not_change_the_marks(unit):
    def red_pixels(scale):
        def draw(canvas):
            plot = canvas.plot(Axis(categories=["a"]), Axis(ticks=False))
            plot.box_plot(0, scale * np.arange(1.0, 20), "#ff0000")

        image = pixels(figure_image(figure_of(draw), Paper(dpi=150))).astype(int)
        return image[..., 0] - image[..., 1] > 20

    assert (red_pixels(unit) != red_pixels(1)).sum() < 0.01 * red_pixels(1).sum()


def test_a_pdf_has_the_width_asked_for_and_embeds_its_font():
    pdf = figure_bytes(RED_LINE, "pdf", Paper(174))
    width = float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", pdf)[1])
    assert width == pytest.approx(174 / 25.4 * 72, abs=0.5)
    assert b"/FontFile2" in pdf and b"/ToUnicode" in pdf and b"Inter" in pdf


def test_group_colours_and_titles_can_be_changed():
    paper = Paper(dpi=150, style=replace(Paper().style, title="My title", groups={"g": "#00ff00"}))
    colours = {tuple(pixel) for pixel in pixels(figure_image(RED_LINE, paper)).reshape(-1, 3)}
    assert (0, 255, 0) in colours and (255, 0, 0) not in colours
    assert "Mytitle" in words_in(RED_LINE, paper)


def test_a_long_name_is_given_in_full_below_and_makes_no_row_taller():
    def bars(first):
        names = [first, *(f"m{number}" for number in range(14))]
        return figure_of(lambda c: c.plot("x", Axis(categories=names)).bars([0], [1], "red"))

    name = "α-Linolenoyl-" * 9
    assert name in words_in(bars(name))
    assert figure_image(bars(name)).height() < 1.2 * figure_image(bars("short")).height()


def test_the_names_of_crowded_points_do_not_overlap(qtbot):
    def draw(canvas):
        plot = canvas.plot(Axis(limits=(0, 1)), Axis(limits=(0, 1)))
        for step in range(5):
            plot.call_out(0.95, 0.9 - step / 100, f"Glycocholic acid {step}")

    canvas = Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(320, 260)
    canvas.show_figure(figure_of(draw), Style())
    frame = canvas._frames[0]
    boxes = [box for *_, box in frame.callouts.placed]
    assert len(boxes) == 5 and all(map(frame.inner.contains, boxes))
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_the_cells_of_a_heat_map_are_equally_large():
    def draw(canvas):
        plot = canvas.plot(Axis(categories="ab"), Axis(categories="ab"))
        plot.heat_map(np.array([[-1.0, 1], [1, 1]]), "z", (-1, 1))

    image = pixels(figure_image(figure_of(draw), Paper(dpi=300, style=Style(legend="none"))))
    blue, red = ((image == each).all(axis=2).sum() for each in ([33, 102, 172], [178, 24, 43]))
    assert red / blue == pytest.approx(3, rel=0.02)


def test_an_svg_embeds_the_letters_that_it_uses_and_few_others():
    svg = figure_bytes(figure_of(lambda canvas: canvas.plot("β", "Ж")), "svg")
    (font,) = re.findall(rb"base64,([^)]+)", svg)
    letters = set(map(chr, TTFont(BytesIO(base64.b64decode(font))).getBestCmap()))
    assert letters >= set("βЖ0.1") and "Ω" not in letters


@pytest.mark.parametrize("format", ["svg", "png", "tiff"])
def test_any_thread_makes_the_same_file_from_a_drawing(format):
    drawing = Drawing(RED_LINE, Paper(dpi=150))
    with ThreadPoolExecutor() as pool:
        assert pool.submit(drawing.file, format).result() == figure_bytes(
            RED_LINE, format, Paper(dpi=150)
        )


def test_a_crowd_of_points_is_circles_in_an_svg_and_a_picture_in_a_pdf():
    x, y = np.random.default_rng(1).normal(size=(2, 5000))
    drawing = Drawing(figure_of(lambda c: c.plot("x", "y").scatter(x, y, "red")), SINGLE_COLUMN)
    circles = ElementTree.fromstring(drawing.file("svg")).findall(".//{*}circle")
    across, down = np.array([[each.get("cx"), each.get("cy")] for each in circles], float).T
    assert np.corrcoef(x, across)[0, 1] == pytest.approx(1)
    assert np.corrcoef(y, down)[0, 1] == pytest.approx(-1)
    assert b"/Subtype /Image" in drawing.file("pdf")


def test_no_two_methods_or_groups_share_a_colour():
    assert len({NEUTRAL, *map(method_colour, METHODS)}) == 1 + len(METHODS)
    names = tuple(f"g{number}" for number in range(MOST_GROUPS))
    dataset = Dataset("", np.ones((len(names), 1)), names, ("f",), {"group": names})
    assert len(set(group_colours(dataset, "group").values())) == MOST_GROUPS


def test_rounding_noise_is_not_magnified():
    axis = Axis()
    axis.place([0.5, 0.5 + 1e-9])
    assert axis.span() == pytest.approx((0.45, 0.55))


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e9), st.floats(0, 8), st.booleans())
def test_ticks_lie_in_range_and_differ(start, width, most, log):
    axis = Axis(log=log)
    axis.place([abs(start) + 1, abs(start) + 1 + width] if log else [start, start + width])
    low, high = axis.span()
    places, labels = zip(*axis.marks(low, high, most), strict=True)
    assert len(set(labels)) == len(labels) >= 2
    assert low - 1e-9 <= min(places) and max(places) <= high + 1e-9


def test_points_are_picked_by_click_and_by_dragging(qtbot):
    plots = []

    def draw(canvas):
        plots.append(canvas.plot("x", Axis(log=True)))
        plots[0].scatter([0, 1, 2, 3], [1, 10, 100, 0], "red", ids=np.array([5, 6, 7, 8]))

    canvas = Canvas()
    qtbot.addWidget(canvas)
    canvas.selects = True
    canvas.show_figure(figure_of(draw), Style())
    canvas.resize(400, 300)
    canvas.show()
    picked, left = [], Qt.MouseButton.LeftButton
    canvas.picked.connect(picked.append)

    def at(x, y):
        return plots[0].pixel(x, y).toPoint()

    QTest.mouseClick(canvas.viewport(), left, pos=at(1, 1))
    QTest.mousePress(canvas.viewport(), left, pos=at(0.5, 0.5))
    QTest.mouseRelease(canvas.viewport(), left, pos=at(3, 2.05))
    assert picked == [[6], [6, 7]]
