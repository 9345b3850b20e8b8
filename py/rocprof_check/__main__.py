"""The `rocprof-check` command."""

import os
import sys

from ._errors import BridgeError
from ._node import node_command, node_environment

NOTHING_CHECKED = 2


def main() -> None:
    try:
        command = node_command("cli.cjs")
    except BridgeError as error:
        print(f"rocprof-check: {error}", file=sys.stderr)
        sys.exit(NOTHING_CHECKED)
    os.execve(command[0], [*command, *sys.argv[1:]], node_environment())


if __name__ == "__main__":
    main()
