"""The verdict on a fit: what was checked, and what could not be."""

from leastwise.infer.analysis import Analysis
from leastwise_prompts import listing, say


def describe_trust(analysis: Analysis) -> str:
    def names(status: str, *reasons: str | None) -> list[str]:
        checks = (c for c in analysis.checks if c.status == status and (not reasons or c.why_not in reasons))
        return [say(f"sentences.trust.checks.{check.code}") for check in checks]

    if any(finding.severity != "note" for finding in analysis.findings):
        return say("sentences.trust.doubts")
    passed, sentences = names("passed"), []
    sentences.append(
        say("sentences.trust.passed", checks=listing(passed, "or")) if passed else say("sentences.trust.none")
    )
    for reason in ("too_few", "exact"):
        if unchecked := names("not_checked", reason):
            sentences.append(say(f"sentences.trust.{reason}", checks=listing(unchecked, "or")))
    return " ".join([*sentences, say("sentences.trust.beyond")])
