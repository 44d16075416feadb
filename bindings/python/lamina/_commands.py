"""Starts the commands, and turns their errors into messages."""

import importlib
import sys


def _run(program: str, module: str, arguments: list[str] | None) -> int:
    try:
        command = importlib.import_module(module)
        command.run(command.parser().parse_args(arguments))
    except ModuleNotFoundError as error:
        message = f"it needs {error.name}: pip install 'lamina-kernels[tools]'"
    except (OSError, ValueError, MemoryError, FloatingPointError) as error:
        message = str(error)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    print(f"{program}: {message}", file=sys.stderr)
    return 1


def sq(arguments: list[str] | None = None) -> int:
    return _run("lamina-sq", "lamina.sq.command", arguments)


def measure(arguments: list[str] | None = None) -> int:
    return _run("lamina-measure", "lamina.measure.command", arguments)
