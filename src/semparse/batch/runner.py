"""From inputs to output: read, divide, work in parallel, and write in order."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice

from semparse.batch import pools
from semparse.batch.chunks import Chunk, chunks, digest, size_of
from semparse.batch.sinks import Target, open_sink
from semparse.batch.worker import Written, identity, process
from semparse.inputs import Inputs
from semparse.jobs import Job
from semparse_core import InputError, OutputError

Results = Iterator[tuple[Chunk, list[Written | InputError]]]


def run(
    job: Job,
    inputs: Inputs,
    target: Target,
    *,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    report: Callable[[str], None],
) -> int:
    """Write each document's result, `report` those that fail, and return how many did."""
    files = inputs.files()
    read = {path.resolve() for path, _ in files}
    signature = f"{job.describe()} {job.fingerprint()}"
    failed = done = 0
    with (
        open_sink(job.frame, target, read, signature=signature, resume=resume) as sink,
        ExitStack() as stack,
    ):
        work = chunks(inputs.read(files), job, divide=job.is_divisible and not target.is_folder)
        for finished in sink.finished:
            if digest(chunk := next(work, [])) != finished.digest:
                raise OutputError(f"{target}: was begun with other inputs, so cannot resume")
            done += sum(map(size_of, chunk))
            failed += _report_all(finished.failures, report)
        results, is_long = _start(stack, job, work, workers, scheduler)
        shown = is_long and sys.stderr.isatty() and bool(target.path or not sys.stdout.isatty())
        total = sum(path.stat().st_size for path in read if path.is_file())
        advance = stack.enter_context(_progress(total, done, shown=shown))
        for chunk, outcomes in results:
            errors = [str(item) for item in outcomes if isinstance(item, InputError)]
            failed += _report_all(errors, report)
            sink.add(digest(chunk), [x for x in outcomes if isinstance(x, Written)], errors)
            advance(sum(map(size_of, chunk)))
        sink.close(complete=not failed)
    return failed


def _report_all(errors: list[str], report: Callable[[str], None]) -> int:
    for error in errors:
        report(error)
    return len(errors)


def _start(
    stack: ExitStack,
    job: Job,
    work: Iterable[Chunk],
    workers: int | None,
    scheduler: str | None,
) -> tuple[Results, bool]:
    """The results in order, and whether there is more than one chunk of them."""
    cores = workers or pools.usable_cores()
    opening = list(islice(work, max(cores, 2)))
    work = chain(opening, work)
    if scheduler:
        executor, processes = stack.enter_context(pools.cluster(scheduler))
        threads = 1
    else:
        # One process feeds a GPU. On the CPU, cores that no chunk needs go to the network.
        processes = 1 if job.device != "cpu" and not workers else max(min(cores, len(opening)), 1)
        threads = cores // processes
    task = partial(process, job, identity(job), threads)
    if not scheduler and processes == 1:
        return ((chunk, task(chunk)) for chunk in work), len(opening) > 1
    if not scheduler:
        executor = pools.local_pool(processes)
        stack.callback(executor.shutdown, cancel_futures=True)
    return pools.ordered_map(executor, task, work, ahead=2 * processes + 4), True


@contextmanager
def _progress(total: int, done: int, *, shown: bool) -> Iterator[Callable[[int], None]]:
    if not shown:
        yield lambda size: None
        return
    from rich.console import Console
    from rich.progress import Progress, TransferSpeedColumn

    columns = (*Progress.get_default_columns(), TransferSpeedColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Parsing", total=total or None, completed=done)
        yield partial(bar.advance, task)
