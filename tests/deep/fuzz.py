"""Fuzzes the spec loader and each file reader with atheris. Every input must give a result or a located mistake."""

import argparse
import subprocess
import sys
import traceback
from contextlib import nullcontext
from pathlib import Path
from random import Random

import atheris

FOLDER = Path("build/fuzz")
SPEC_READERS = {"spec", "constraints", "rules"}
FILE_READERS = ["modeling.formats", "modeling.spec", "solvers.api.saved", "solvers.learning.trained"]
CAPS = ["-timeout=60", "-rss_limit_mb=2500", "-max_len=8192"]


def fuzz(name, reader, seconds):
    """Keeps one input for each line that raises, and goes on."""
    from tests.deep.mutations import mutated
    from tests.deep.readers import try_reading

    corpus, path = FOLDER / name / "corpus", FOLDER / name / f"input{reader.suffix}"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(reader.samples()):
        (corpus / f"sample-{number}").write_text(text)

    def attempt(content):
        path.write_bytes(content)
        try:
            try_reading(reader, path)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            finding = path.with_stem(f"finding-{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}")
            if not finding.exists():
                finding.write_bytes(content)
                print(f"FAILED: {finding}\n{traceback.format_exc(limit=-3)}", flush=True)

    def mutate(content, most, seed):
        if seed % 4 == 0:
            return atheris.Mutate(content, most)
        return mutated(content.decode(errors="ignore"), Random(seed)).encode()[:most]

    flags = [*CAPS, f"-max_total_time={seconds}", f"-artifact_prefix={corpus.parent}/finding-", "-verbosity=0"]
    atheris.Setup([name, str(corpus), "-print_final_stats=1", *flags], attempt, custom_mutator=mutate)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", help="names from tests/deep/readers.py (default: all)")
    parser.add_argument("--seconds", type=int, default=60, help="for each reader (default: %(default)s)")
    parser.add_argument("--here", action="store_true", help="fuzz one reader in this process, which libFuzzer ends")
    options = parser.parse_args()
    watched = ["modeling"] if SPEC_READERS.issuperset(options.readers) else FILE_READERS
    with atheris.instrument_imports(include=watched) if options.here else nullcontext():
        from tests.deep.readers import READERS
    if options.here:
        fuzz(options.readers[0], READERS[options.readers[0]], options.seconds)
    failed = False
    for name in options.readers or READERS:
        for earlier in (FOLDER / name).glob("finding-*"):
            earlier.replace(earlier.parent / "corpus" / earlier.name)
        print(name, flush=True)
        run = subprocess.run([sys.executable, "-m", __spec__.name, name, "--here", f"--seconds={options.seconds}"])
        failed |= run.returncode != 0 or any((FOLDER / name).glob("finding-*"))
    sys.exit(failed)


if __name__ == "__main__":
    main()
