"""The tables in docs/measures.md. `python -m eyemap_core.measures.glossary docs/measures.md` rewrites them."""

import sys
from pathlib import Path

from .catalogue import MEASURES, TOPICS
from .verdict import LIMITS

MARK = "<!-- Generated from here on: python -m eyemap_core.measures.glossary docs/measures.md -->\n"


def glossary() -> str:
    lines = ["", "## Limits", "", "| Measure | Usable with caution | Record again |", "|---|---|---|"]
    for limit in LIMITS:
        measure, side = MEASURES[limit.key], "over" if limit.refuse > limit.caution else "under"
        caution, refuse = measure.format(limit.caution), measure.format(limit.refuse)
        lines.append(f"| {measure.title} | {side} {caution} | {side} {refuse} |")
    lines += ["", "## Glossary"]
    for topic in TOPICS:
        lines += ["", f"### {topic.title}", "", "| Measure | Unit | Definition | Needs |", "|---|---|---|---|"]
        for each in topic.measures:
            needs = "; ".join(need.words for need in each.needs)
            lines.append(f"| {each.title}<br>`{each.key}` | {each.unit} | {each.definition} | {needs} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    page = Path(sys.argv[1])
    page.write_text(page.read_text("utf-8").partition(MARK)[0] + MARK + glossary(), "utf-8", newline="\n")
