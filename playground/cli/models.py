"""The flags that choose and set the model."""

from argparse import Namespace
from typing import Any

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.engine.fitting import Outcome
from playground.engine.report import report
from playground.families import documents, family_named


def with_model_flags(document: Document, arguments: Namespace) -> Document:
    if arguments.model is not None:
        document = document.with_model(family_named(arguments.model).name)
    if arguments.standardize and not document.standardize:
        document = documents.with_standardize(document, True)
    for setting in arguments.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise UserError(tr("--set takes NAME=VALUE, not “{value}”.", value=setting))
        document = documents.with_setting(document, name.strip(), value)
    return document


def report_of(
    document: Document, outcome: Outcome, skipped_rows: int, arguments: Namespace
) -> dict[str, Any]:
    assert outcome.fit is not None
    return report(outcome.fit, skipped_rows)
