/** Writes to descriptor 3 the local files that the script in its argument imports, or the first mistake in them. */
export const IMPORTS_PROGRAM = `
import ast, json, warnings
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, SourceFileLoader

warnings.simplefilter("ignore")
entry = sys.argv[1]
root = os.path.dirname(entry)
found = [entry]


def follow(folder, names):
    """Notes each file along a dotted name. Gives the folder of the package that it ends on, if any."""
    for name in names:
        finder = FileFinder(folder, (ExtensionFileLoader, EXTENSION_SUFFIXES), (SourceFileLoader, [".py"]))
        spec = finder.find_spec(name)
        if spec is None:
            return None
        if spec.origin and spec.origin not in found:
            found.append(spec.origin)
        if not spec.submodule_search_locations:
            return None
        folder = spec.submodule_search_locations[0]
    return folder


def follow_import(importer, module, level):
    names = module.split(".") if module else []
    if level == 0:
        return follow(root, names) if names and not is_standard(names[0]) else None
    for _ in range(level):
        importer = os.path.dirname(importer)
    return follow(importer, names)


def literal_import(call):
    function = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    if function in ("import_module", "__import__") and call.args and isinstance(call.args[0], ast.Constant):
        return str(call.args[0].value)
    return None


def scan(path):
    with open(path, "rb") as file:
        source = file.read()
    # Parsing alone accepts a "return" outside a function.
    compile(source, path, "exec")
    for node in ast.walk(ast.parse(source, path)):
        if isinstance(node, ast.Import):
            for alias in node.names:
                follow_import(path, alias.name, 0)
        elif isinstance(node, ast.ImportFrom):
            package = follow_import(path, node.module, node.level)
            names = [alias.name for alias in node.names] if package else []
            # A package's __all__ may name any of its modules.
            for name in [name.split(".")[0] for name in os.listdir(package)] if names == ["*"] else names:
                follow(package, [name])
        elif isinstance(node, ast.Call) and literal_import(node):
            name = literal_import(node)
            follow_import(path, name.lstrip("."), len(name) - len(name.lstrip(".")))


def report():
    for path in found:
        try:
            if path == entry or path.endswith(".py"):
                scan(path)
        except (SyntaxError, ValueError, OSError, RecursionError) as error:
            message = "%s: %s" % (type(error).__name__, getattr(error, "msg", error))
            return {"mistake": {"path": path, "line": getattr(error, "lineno", None) or 1, "message": message}}
    return {"paths": found}


with open(3, "w") as output:
    json.dump(report(), output)
`
