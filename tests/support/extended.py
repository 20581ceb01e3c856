"""Builds the program under test again with further modules, as its own build would."""

import json
import shlex

from harness import BINARY, REPOSITORY, call


def build_with_modules(directory, names):
    """Their folders are in directory/physics. Returns the path of the new program."""
    lines = "".join(f"MODULE({name})\n" for name in names)
    listed = (REPOSITORY / "src/physics/modules.def").read_text() + lines
    (directory / "physics/modules.def").write_text(listed)
    entries = json.loads((BINARY.parent / "compile_commands.json").read_text())
    objects = []

    def compile_like(model, source):
        """Once for each time that the build compiles the file `model`."""
        for entry in entries:
            if entry["file"].endswith(model):
                compiler, *flags = shlex.split(entry["command"])
                objects.append(directory / f"{len(objects)}.o")
                flags = flags[: flags.index("-o")]
                call(compiler, f"-I{directory}", *flags, "-o", objects[-1], "-c", source)

    compile_like("physics/modules.c", REPOSITORY / "src/physics/modules.c")
    for source in sorted(directory.glob("physics/*/*.c")):
        compile_like("kick.lanes.c" if ".lanes" in source.name else "physics/modules.c", source)
    linker, *rest = shlex.split((BINARY.parent / "CMakeFiles/asphodel.dir/link.txt").read_text())
    rest[rest.index("-o") + 1] = directory / "asphodel"
    call(linker, *objects, *rest, cwd=BINARY.parent)
    return directory / "asphodel"
