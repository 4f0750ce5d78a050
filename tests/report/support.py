"""Reading a report as its reader would."""

import re
from xml.etree import ElementTree

import numpy as np
from bs4 import BeautifulSoup

SVG = "{http://www.w3.org/2000/svg}"
DASH = "\N{EM DASH}"
QUICK = {"draws": 1000}
# Where it does not matter whether a fit converges.
SHORT = {"draws": 300, "tune": 200, "retries": 0}
HOSTILE = [
    "</text></svg><script>alert(1)</script>",
    '"><img src=x onerror=alert(1)> &amp; {{ 7*7 }}',
    r"$\frac{a$ and $x^2$",
    "_hidden",
    "五歳の子ども 🐙 مجموعة",
    "bell\x07 \x1b[0m \ufffe \u202eback",
    "A long name that goes on and on " * 3 + "1" + " and then on and on some more" * 3,
    "A long name that goes on and on " * 3 + "2" + " and then on and on some more" * 3,
    "W" * 200,
]


class Report:
    def __init__(self, api, job, kind="fits", **query):
        self.api, self.result, self.path = api, job["result"], f"/v1/{kind}/{job['id']}"
        self.response = api.get(f"{self.path}/report", params=query)
        assert self.response.status_code == 200, self.response.text
        self.page = BeautifulSoup(self.response.text, "html.parser")

    def text(self, id):
        return " ".join(self.page.find(id=id).get_text().split())

    def table(self, name):
        """Each line's cells by its keys, with the keys that span several lines repeated."""
        lines, above = {}, ()
        for line in self.page.select(f"#{name}-table tbody tr"):
            own = tuple(cell.get_text() for cell in line.select("th"))
            above = above[: len(above) - len(own)] + own
            assert above not in lines
            lines[above] = [cell.get_text() for cell in line.select("td")]
        return lines

    def figure(self, name):
        return self.api.get(f"{self.path}/figures/{name}.svg")

    def svg(self, name):
        response = self.figure(name)
        assert response.status_code == 200, response.text
        return ElementTree.fromstring(response.content)


def numbers(text):
    found = re.findall(r"-?\d[\d,]*(?:\.\d+)?", text.replace("\N{MINUS SIGN}", "-"))
    return [float(each.replace(",", "")) for each in found]


def rounded(row, *names):
    return [round(row[name], 2) for name in names or ("mean", "hdi_low", "hdi_high")]


def texts(svg):
    return [each.text for each in svg.iter(f"{SVG}text")]


def bars(svg, colour):
    """The ends of the intervals of a colour in points, from the top down and then rightwards."""
    ends = np.array(
        [
            numbers(path.get("d"))
            for path in svg.iter(f"{SVG}path")
            if f"stroke: {colour}; stroke-width: 1.6" in path.get("style", "")
        ]
    )
    return ends[np.lexsort((ends[:, 0], ends[:, 1]))][:, [0, 2]]
