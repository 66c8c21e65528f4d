/**
 * Serves one script. Descriptor 3 brings frames and 4 takes them; 5 carries nothing, and closes when its owner is gone.
 * It is text within this module so that no bundle needs a file beside it.
 */
export const HOST_PROGRAM = `
import collections, hashlib, importlib.util, inspect, io, json, math, select, signal, struct, threading, time, traceback

REQUESTS, REPLIES, LIFELINE = 3, 4, 5
HEADER = struct.Struct(">cI")
LONGEST_REASON = 64
entry, function_name = sys.argv[1:]
folder, script_name = os.path.split(entry)
host_pid = os.getpid()


def end_with_owner():
    if not hasattr(os, "fork"):
        threading.Thread(target=lambda: (os.read(LIFELINE, 1), time.sleep(1), os._exit(1)), daemon=True).start()
        return
    # A thread would never get its turn while C code, such as a regular expression, holds the interpreter's lock.
    if os.fork() == 0:
        try:
            os.closerange(0, LIFELINE)
            os.read(LIFELINE, 1)
            deadline = time.monotonic() + 1
            while os.getppid() == host_pid and time.monotonic() < deadline:
                time.sleep(0.01)
        finally:
            os.killpg(0, signal.SIGKILL)
    os.close(LIFELINE)


class Stderr(io.FileIO):
    """Node may make the descriptor that we share non-blocking, and a slow reader must not make print() fail."""

    def write(self, data):
        while True:
            written = super().write(data)
            if written is not None:
                return written
            select.select([], [self], [])


class Channel:
    def __init__(self):
        os.set_inheritable(REQUESTS, False)
        os.set_inheritable(REPLIES, False)
        self.requests = open(REQUESTS, "rb", 1 << 16)
        self.replies = open(REPLIES, "wb", 1 << 16)
        self.early_calls = collections.deque()

    def receive(self):
        header = self.requests.read(HEADER.size)
        if len(header) == HEADER.size:
            kind, size = HEADER.unpack(header)
            payload = self.requests.read(size)
            if len(payload) == size:
                return kind, payload
        sys.exit()

    def next_call(self):
        return self.early_calls.popleft() if self.early_calls else self.receive()[1]

    def next_media(self):
        while True:
            kind, payload = self.receive()
            if kind != b"c":
                return kind, payload
            self.early_calls.append(payload)

    def send(self, *frames):
        try:
            for kind, payload in frames:
                self.replies.write(HEADER.pack(kind, len(payload)))
                self.replies.write(payload)
            self.replies.flush()
        except ConnectionError:
            os._exit(1)


def utf8(text):
    # Within a JSON string, the replacement is a lone surrogate's own escape.
    return text.encode("utf-8", "backslashreplace")


class MediaError(Exception):
    pass


class Media:
    def __init__(self):
        self._lock = threading.Lock()
        self._open = True

    def read(self, part):
        request = utf8(to_json(part, []))
        with self._lock:
            if not self._open or os.getpid() != host_pid:
                raise MediaError("media.read works only in the call, and the process, that was given this media")
            channel.send((b"m", request))
            kind, payload = channel.next_media()
        if kind == b"e":
            raise MediaError(payload.decode())
        return payload

    def _close(self):
        with self._lock:
            self._open = False


def is_own(path):
    installed = "site-packages" in path[len(folder):] or "dist-packages" in path[len(folder):]
    return path.startswith(os.path.join(folder, "")) and not installed and not path.startswith(STANDARD_FOLDER + os.sep)


def is_local(path):
    folders = path.split(os.sep)
    return is_own(path) or not ("site-packages" in folders or "dist-packages" in folders or path.startswith(STANDARD_FOLDER + os.sep))


# A frame for each local module that has been imported since the last answer.
imported = collections.deque()


def never_cache_own_files():
    # A .pyc is trusted by its source's size and second, which a quick edit can leave as they were.
    get_code = importlib.machinery.SourceFileLoader.get_code

    def get_fresh_code(loader, name):
        if not is_local(loader.path):
            return get_code(loader, name)
        source = loader.get_data(loader.path)
        imported.append((b"i", utf8(hashlib.sha256(source).hexdigest() + os.path.abspath(loader.path))))
        return loader.source_to_code(source, loader.path)

    importlib.machinery.SourceFileLoader.get_code = get_fresh_code


def describe(error):
    place = script_name
    for frame, line in traceback.walk_tb(error.__traceback__):
        if is_own(frame.f_code.co_filename):
            place = "%s:%s" % (os.path.relpath(frame.f_code.co_filename, folder).replace(os.sep, "/"), line)
    try:
        message = str(error)
    except Exception:
        message = ""
    return "%s: %s%s" % (place, type(error).__name__, message and ": " + message)


def is_numpy(value):
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.generic, numpy.ndarray))


def to_json(value, blobs):
    def convert(other):
        if isinstance(other, (bytes, bytearray, memoryview)):
            blobs.append(bytes(other))
            return {"$bytes": len(blobs) - 1}
        if is_numpy(other):
            plain = other.tolist()
            # A long double stays one.
            return float(plain) if is_numpy(plain) else plain
        raise TypeError("JSON cannot hold " + kind_of(other))

    return json.dumps(value, default=convert, allow_nan=False, ensure_ascii=False, separators=(",", ":"))


def kind_of(value):
    if value is None or isinstance(value, bool):
        return repr(value)
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, str):
        return "a string of %d characters" % len(value) if value else "an empty string"
    return "a list" if isinstance(value, list) else "a value of type " + type(value).__name__


def first_flaw(value, path, parents):
    """Says what json.dumps refused, and where, which its own message does not."""
    value = value.tolist() if is_numpy(value) else value
    if id(value) in parents:
        return "a circular reference at " + path
    if isinstance(value, dict):
        children = (("%s.%s" % (path, key) if path else str(key), child) for key, child in value.items())
    elif isinstance(value, (list, tuple)):
        children = (("%s[%d]" % (path, index), child) for index, child in enumerate(value))
    else:
        try:
            to_json(value, [])
            return None
        except (TypeError, ValueError):
            return "%s at %s" % (kind_of(value), path)
    return next(filter(None, (first_flaw(child, at, parents | {id(value)}) for at, child in children)), None)


def frames_of(result):
    if isinstance(result, str) and 0 < len(result) <= LONGEST_REASON:
        return [(b"s", utf8(result))]
    if not isinstance(result, dict):
        problem = "%s. Return the row, or a reason of 1 to %d characters to leave it out." % (kind_of(result), LONGEST_REASON)
    else:
        blobs = []
        try:
            row = utf8(to_json(result, blobs))
            return [(b"b", blob) for blob in blobs] + [(b"r", row)]
        except (TypeError, ValueError) as error:
            flaw = first_flaw(result, "", frozenset())
            problem = "a row with %s, which JSON cannot hold." % flaw if flaw else "a row that is not JSON: %s." % error
    return [(b"f", utf8("%s: returned %s" % (script_name, problem)))]


def import_script():
    stem = os.path.splitext(script_name)[0]
    name = "trajmill_script" if "." in stem or stem in sys.modules or is_standard(stem) else stem
    sys.path[:] = STANDARD_PATH + [folder] + INSTALLED_PATH
    sys.argv[:] = [entry]
    loader = importlib.machinery.SourceFileLoader(name, entry)
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location(name, entry, loader=loader))
    sys.modules[name] = module
    loader.exec_module(module)
    return module


def with_media(function):
    """Gives a function of (row, media), or None. A second parameter with a default and another name keeps its default."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return lambda row, media: function(row)

    def accepts(*args, **keywords):
        try:
            return signature.bind(*args, **keywords) is not None
        except TypeError:
            return False

    if "media" in signature.parameters and accepts(None, media=None):
        return lambda row, media: function(row, media=media)
    if accepts(None):
        return lambda row, media: function(row)
    return function if accepts(None, None) else None


def refuse(message):
    channel.send((b"x", utf8(message)))
    sys.exit(1)


def load():
    try:
        function = getattr(import_script(), function_name, None)
    except BaseException as error:
        refuse(describe(error))
    if not callable(function):
        refuse("%s: defines no function named %s." % (script_name, function_name))
    adapted = with_media(function)
    if adapted is None:
        line = ":%d" % function.__code__.co_firstlineno if hasattr(function, "__code__") else ""
        refuse("%s%s: %s must take (row) or (row, media)." % (script_name, line, function_name))
    return adapted


def serve(function):
    loop = None
    while True:
        request = channel.next_call()
        media = Media()
        try:
            result = function(json.loads(request.decode()), media)
            if inspect.iscoroutine(result):
                loop = loop or importlib.import_module("asyncio").new_event_loop()
                result = loop.run_until_complete(result)
            frames = frames_of(result)
        except SystemExit:
            raise
        except BaseException as error:
            frames = [(b"f", utf8(describe(error)))]
        media._close()
        if not printed.closed:
            printed.flush()
        channel.send(*[imported.popleft() for _ in range(len(imported))], *frames)


def open_stderr(descriptor):
    raw = Stderr(descriptor, "w", closefd=False)
    return io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "backslashreplace", line_buffering=True)


end_with_owner()
channel = Channel()
printed = sys.stdout = open_stderr(1)
sys.stderr = open_stderr(2)
if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)
never_cache_own_files()
script_function = load()
channel.send((b"l", b""))
serve(script_function)
`
