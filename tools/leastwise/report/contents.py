"""What a report holds, section by section, whatever it is then written as."""

from collections.abc import Sequence
from dataclasses import dataclass

from leastwise.document.parts import Equation, Part, Walkthrough
from leastwise.document.scene import Scene
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.limits import MOST
from leastwise.render import tables
from leastwise.render.equation import spreadsheet_formula
from leastwise.render.estimates import describe_estimates
from leastwise.render.lettering import Lettering
from leastwise.render.plots import fit_scene, residual_scene
from leastwise.render.prose import describe_fit
from leastwise.render.voice import voice_of
from leastwise.toolbox.answers import derivation_result, worded
from leastwise_prompts import listing

_MOST_ROWS = 500


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    scene: Scene


Item = Part | Figure


@dataclass(frozen=True)
class Report:
    title: str
    sections: dict[str, list[Item]]
    paged: bool = False  # whether each section is printed on a page of its own


def build_report(analysis: Analysis, estimates: Sequence[Estimate], title: str, lettering: Lettering) -> Report:
    voice, data = voice_of(analysis.fit), analysis.data

    def words(key: str, **facts: object) -> str:
        return voice.say(f"report.{key}", level=analysis.confidence, n=data.n, **facts)

    formula = spreadsheet_formula(analysis.fit)
    predictions: list[Item] = []
    for estimate in estimates:
        predictions += [
            *describe_estimates(analysis, [estimate], voice, not predictions),
            *worded(estimate.findings, voice),
        ]
    sections: dict[str, list[Item]] = {
        "answer": [
            words("question"),
            *describe_fit(analysis),
            *worded(analysis.findings, voice),
            Figure("fit", words("several_caption" if data.several else "fit_caption"), fit_scene(analysis, estimates)),
        ],
        "predictions": predictions,
        "trust": [
            tables.report_card(analysis),
            Figure("residuals", words("residual_caption"), residual_scene(analysis)),
        ],
        "statistics": [
            *tables.full_statistics(analysis),
            words("formula", inputs=listing([x.symbol for x in voice.xs])),
            Equation(formula),
        ],
        "data": [
            *[words("first_rows", shown=_MOST_ROWS)] * (data.n > _MOST_ROWS),
            tables.data_table(analysis, _MOST_ROWS),
        ],
    }
    if len(analysis.fit.solution) - 1 <= MOST["derived_predictors"]:
        steps = derivation_result(analysis.model, analysis, lettering)[1]
        sections["derivation"] = [Walkthrough(steps)]
        if analysis.model.method == "direct":
            sections["derivation"].insert(0, voice.say("derivation.not_direct"))
    return Report(
        title or words("title"), {words(f"headings.{key}"): items for key, items in sections.items() if items}
    )
