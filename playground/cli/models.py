"""The flags that choose and set the model."""

import contextlib
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from playground.cli import PROGRAM
from playground.core.document import Document
from playground.core.errors import ModelError, UserError
from playground.core.fit import Fit
from playground.core.messages import in_english, tr
from playground.core.writing import require_other_file
from playground.engine import documents
from playground.engine.fitting import Outcome
from playground.engine.report import report
from playground.external.adapter import ExternalAdapter, unavailable_model, watch_for_coarseness
from playground.external.arguments import usual_name
from playground.external.checking import Counterpart, agreement
from playground.external.model import HostedModel
from playground.external.reference import Reference
from playground.external.runner import TIME_LIMIT, Runner, parse_time_limit
from playground.external.views import CHECK
from playground.models import BUILT_IN, adapter_named, register

OURS = "ours."  # `--set ours.NAME=VALUE` is for the model that `--against` names


@contextlib.contextmanager
def own_model(arguments: Namespace) -> Iterator[None]:
    """Load the user's model that the command names, and no other. Its process ends with the command."""
    if arguments.file and (named := Reference.parse(str(arguments.file))) and named.is_file:
        if arguments.model is not None:
            raise UserError(tr("{file} is a model, so --model cannot name another.", file=arguments.file))
        arguments.model, arguments.file = str(arguments.file), None
    reference = Reference.parse(arguments.model or "")
    if reference is None:
        for flag in ("against", "timeout"):
            if getattr(arguments, flag) is not None:
                raise UserError(tr("{flag} needs a model of your own: --model FILE.py", flag=f"--{flag}"))
        yield
        return
    if arguments.against not in (None, *BUILT_IN):
        known = ", ".join(BUILT_IN)
        raise UserError(
            tr("--against takes one of {known}, not “{name}”.", known=known, name=arguments.against)
        )
    if arguments.export and reference.is_file:
        require_other_file(arguments.export, [Path(reference.source)])
    limit = TIME_LIMIT if arguments.timeout is None else parse_time_limit(arguments.timeout)
    runner, windowless = Runner(reference.absolute(), limit), arguments.report or arguments.export
    traceback = ""
    try:
        register(adapter := ExternalAdapter(runner.reference, runner))
        arguments.model, arguments.typed_model = adapter.name, arguments.model
        if adapter.error and (windowless or arguments.set or adapter.error.classes or runner.file_is_gone):
            raise adapter.error  # otherwise the window shows it, and reloads when the file is saved
        coarse = watch_for_coarseness([adapter])
        yield
        for note in filter(
            None, [*(adapter.adaptations if windowless else ()), arguments.export and coarse()]
        ):
            print(f"{PROGRAM}: {note}", file=sys.stderr)
    except ModelError as error:
        traceback = error.traceback
        raise
    finally:
        runner.close()
        runner.join()
        for text in filter(None, (runner.printed if windowless else "", traceback)):
            print(text.rstrip("\n"), file=sys.stderr)


def require_permission(document: Document) -> None:
    """Refuse a document that needs a user's code, since without a window nobody can approve it."""
    if adapter := unavailable_model(document):
        raise UserError(
            tr(
                "This work uses the Python code in {name}. If you trust it, name it with --model.",
                name=adapter.name,
            )
        )


def with_model_flags(document: Document, arguments: Namespace) -> Document:
    if arguments.model is not None:
        adapter = adapter_named(arguments.model)
        saved = unavailable_model(document)
        if (
            saved
            and isinstance(adapter, ExternalAdapter)
            and saved.reference.short_source == adapter.reference.short_source
        ):
            document = documents.renaming_model(document, saved.name, adapter.name)  # the file has moved
        document = document.with_model(adapter.name)
    if arguments.against:
        if document.dataset.fitted and not CHECK.any_features:
            raise UserError(
                tr("--against compares models of the plane’s two features, so leave out --features.")
            )
        document = replace(document, open_view=CHECK.name).with_options(
            CHECK.name, {"against": arguments.against}
        )
    if arguments.standardize and not document.standardize:
        document = documents.with_standardize(document, True)
    for setting in arguments.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise UserError(tr("--set takes NAME=VALUE, not “{value}”.", value=setting))
        if name.strip().startswith(OURS):
            document = _with_our_setting(document, arguments.against, name.strip().removeprefix(OURS), value)
        else:
            document = documents.with_setting(document, name.strip(), value)
    return document


def _with_our_setting(document: Document, against: str | None, name: str, value: str) -> Document:
    if against is None:
        raise UserError(tr("--set {name} needs --against.", name=OURS + name))
    param = adapter_named(against).param(usual_name(name))
    if theirs := Counterpart(against).matches(document.pane.params).get(param.name):
        raise UserError(
            tr("Ours takes {name} from your argument {argument}, so set that.", name=name, argument=theirs)
        )
    return document.with_options(CHECK.name, {param.name: param.parse(value)})


def report_of(
    document: Document, outcome: Outcome, skipped_rows: int, arguments: Namespace
) -> dict[str, Any]:
    assert outcome.fit is not None
    fields = report(outcome.fit, skipped_rows)
    if isinstance(adapter := outcome.fit.adapter, ExternalAdapter):
        fields["model"] = arguments.typed_model  # the full path may hold the user's name
        fit = cast(Fit[HostedModel], outcome.fit)
        fields["labels_given"] = fit.model.labels
        if fit.model.returned != fit.model.labels:
            print(f"{PROGRAM}: {adapter.summary(fit)}", file=sys.stderr)
    if arguments.against:
        from playground.external.verdict import Examiner

        ours = Counterpart(arguments.against, document.options[CHECK.name])
        verdict = Examiner(outcome.fit, ours).verdict()
        ours = ours.set_to(verdict.built_in)
        fields["agreement"] = agreement(outcome.fit, ours, document.limits.box)
        verdict = verdict.given(fields["agreement"])
        fields["verdict"] = verdict.kind
        fields["cause"] = verdict.cause and in_english(verdict.cause).format(settings=verdict.settings)
        remarks = [*ours.remarks(outcome.fit), *verdict.notes]
        free = [param.name for param in ours.free(outcome.fit)]
        if free and fields["agreement"] < 1:
            remarks.append(
                tr(
                    "To set ours, add --set ours.NAME=VALUE, where NAME is one of {names}.",
                    names=", ".join(free),
                )
            )
        for remark in remarks:
            print(f"{PROGRAM}: {remark}", file=sys.stderr)
    return fields
