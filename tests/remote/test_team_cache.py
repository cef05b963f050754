import hashlib
import itertools
import json
import os
import shutil
import signal
import subprocess
import threading
import time
import urllib.request
from pathlib import Path

from projects import Case, Project, finish
from servers import BAZEL_SOURCE, Request, closed_port, eventually, http_server, make_certificate, nginx


def at(url: str, more: str = "") -> str:
    return f"[remote]\ncache = '{url}'\n{more}\n"


class Sharing(Case):
    def setUp(self) -> None:
        super().setUp()
        self.url = f"http://127.0.0.1:{self.enterContext(nginx(self.folder / 'nginx')).port}"
        self.data = self.folder / "nginx/data"

    def files(self, kind: str) -> list[Path]:
        return sorted(self.data.glob(kind + "/*"))

    def test_a_second_checkout_compiles_nothing_but_copies(self) -> None:
        for url in [self.url + "/studio", f"file://{self.folder}/a%20share"]:
            first, second = (self.project(at(url)).with_everything() for _ in range(2))
            self.assertEqual(self.build(first).json["remote"]["cached"], 0)
            result = self.build(second)
            self.assertEqual(result.names("built"), ["notes.txt"])
            self.assertEqual(result.names("cached", "team cache"),
                             ["0.tga", "lit.frag", "robot.glb", "robot_shell.png", "sail.gltf"])
            self.assertIn("5 cached (5 from the team cache)", result.err)
            self.assertEqual(result.json["remote"]["uploaded_bytes"], 0)
            self.assertEqual(second.products(), first.products())
            self.assertIn("from the team cache", str(second.run("explain", "0.tga").json))

    def test_each_version_of_an_include_has_its_own_result(self) -> None:
        first, second = (self.project(at(self.url)).with_everything() for _ in range(2))
        shaders: dict[str, dict[str, bytes]] = {}
        for project, expected in [(first, ("built", None)), (second, ("cached", "team cache"))]:
            for tint in ["0.1", "0.2"]:
                project.write("content/tint.glsl", f"const float tint = {tint};\n")
                self.assertEqual(self.build(project, "lit.frag").names(*expected), ["lit.frag"])
                self.assertEqual(shaders.setdefault(tint, project.products()), project.products())
        self.assertNotEqual(shaders["0.1"], shaders["0.2"])

    def test_the_whole_corpus_arrives_without_compiling(self) -> None:
        if "SMELT_CORPUS" not in os.environ:
            self.skipTest("no corpus")
        first, second = (self.project(at(self.url)) for _ in range(2))
        for project in [first, second]:
            shutil.copytree(os.environ["SMELT_CORPUS"], project.folder / "content")
        built = first.run("build", "--set", "quality=fast")
        fetched = second.run("build", "--set", "quality=fast")
        self.assertGreater(fetched.json["remote"]["cached"], 50)
        self.assertEqual((fetched.json["built"], fetched.json["failed"]), (0, built.json["failed"]))
        self.assertTrue(second.products() == first.products())

    def test_results_are_the_protocols_own_messages(self) -> None:
        self.build(self.project(at(self.url)).with_images(1))
        folders = [BAZEL_SOURCE / "third_party/remoteapis", BAZEL_SOURCE / "third_party/googleapis"]
        text = subprocess.run(["protoc", *(f"-I{folder}" for folder in folders),
                               "--decode=build.bazel.remote.execution.v2.ActionResult",
                               "build/bazel/remote/execution/v2/remote_execution.proto"],
                              input=self.files("ac")[0].read_bytes(), capture_output=True, check=True).stdout.decode()
        self.assertEqual(text.count("output_files {"), len(self.files("cas")))
        for blob in self.files("cas"):
            self.assertEqual(hashlib.sha256(blob.read_bytes()).hexdigest(), blob.name)
            self.assertIn(f'hash: "{blob.name}"\n    size_bytes: {blob.stat().st_size}', text)

    def test_failures_and_read_only_machines_upload_nothing(self) -> None:
        project = self.project(at(self.url))
        project.write("content/broken.tga", "no image")
        self.assertEqual(project.run("build").status, 1)
        artist = self.project(at(self.url, "read_only = true")).with_images()
        self.build(artist)
        self.assertEqual(self.files("*"), [])

        # What the local cache has is shared as it is used.
        artist.run("clean")
        self.assertEqual(self.build(artist, SMELT_REMOTE_READ_ONLY="0").json["cached"], 3)
        self.assertEqual(len(self.files("ac")), 3)

    def test_the_environment_beats_the_project(self) -> None:
        self.build(self.project(at(self.url)).with_images(), SMELT_REMOTE_CACHE="off")
        self.assertEqual(self.files("*"), [])
        self.build(self.project().with_images(), SMELT_REMOTE_CACHE=self.url)
        self.assertEqual(len(self.files("ac")), 3)

    def test_the_agent_fetches_and_shares(self) -> None:
        self.build(self.project(at(self.url)).with_images(2))
        project = self.project(at(self.url)).with_images(2)
        agent = project.start("watch", "--port", "0")
        try:
            eventually(lambda: len(list(project.folder.glob("game/pc/*.dds"))) == 2)
            project.with_images(3)
            eventually(lambda: len(self.files("ac")) == 3)
        finally:
            agent.send_signal(signal.SIGINT)
            log = agent.communicate()[1]
        self.assertIn("2 from the team cache", log)

    def expect_rejection_and_repair(self, first: Project, warning: str) -> None:
        second, third = (self.project(at(self.url)).with_images() for _ in range(2))
        result = second.run("build")
        self.expect_local_finish(result, warning)
        self.assertEqual(result.json["built"], 3)
        self.assertEqual(second.products(), first.products())
        self.assertEqual(self.build(third).json["remote"]["cached"], 3)

    def test_what_is_damaged_is_rejected_and_mended(self) -> None:
        first = self.project(at(self.url)).with_images()
        self.build(first)
        for kind, start, warning in [("cas", b"DDS ", "doesn't match its digest"), ("cas", b"\1", "doesn't match"),
                                     ("ac", b"", "was rejected")]:
            for file in self.files(kind):
                if file.read_bytes().startswith(start):
                    file.write_bytes(file.read_bytes()[:-1] + (b"\xff" * 9 if kind == "cas" else b""))
            self.expect_rejection_and_repair(first, warning)

    def test_a_path_outside_the_output_is_rejected(self) -> None:
        first = self.project(at(self.url)).with_images()
        self.build(first)
        for result in self.files("ac"):
            result.write_bytes(result.read_bytes().replace(b"entries", b"../../x"))
        self.expect_rejection_and_repair(first, "outside the output")

        for entries in [file for file in self.files("cas") if b"\1\4.dds" in file.read_bytes()]:
            forged = entries.read_bytes().replace(b"\1\4.dds", b"\3\4../x")
            name = hashlib.sha256(forged).hexdigest()
            entries.with_name(name).write_bytes(forged)
            for result in self.files("ac"):
                result.write_bytes(result.read_bytes().replace(entries.name.encode(), name.encode()))
        self.expect_rejection_and_repair(first, "was rejected")
        self.assertEqual(list(self.folder.rglob("x")), [])

    def test_an_entry_that_embeds_an_unknown_asset_fails_no_asset(self) -> None:
        first, second = (self.project(at(self.url)).with_everything() for _ in range(2))
        self.build(first, "sail.gltf")
        [entries] = [file for file in self.files("cas") if b"\x08sail.bin" in file.read_bytes()]
        forged = entries.read_bytes().replace(b"\0\x08sail.bin", b"\1\x08sail.bin")
        name = hashlib.sha256(forged).hexdigest()
        entries.with_name(name).write_bytes(forged)
        for result in self.files("ac"):
            result.write_bytes(result.read_bytes().replace(entries.name.encode(), name.encode()))
        self.assertEqual(self.build(second, "sail.gltf").json["built"], 1)
        self.assertEqual(second.products(), first.products())

    def test_a_blob_that_is_too_large_stops_no_other_upload(self) -> None:
        url = f"http://127.0.0.1:{self.enterContext(nginx(self.folder / 'small', 'client_max_body_size 8k;')).port}"
        first, second = (self.project(at(url)).with_images(30).with_images(2, 256) for _ in range(2))
        self.expect_local_finish(first.run("build", "-j1"), "HTTP status 413")
        self.assertEqual(self.build(second, SMELT_REMOTE_READ_ONLY="1").names("built"), ["0.tga", "1.tga"])

    def test_a_blob_that_was_dropped_is_only_a_miss(self) -> None:
        self.build(self.project(at(self.url)).with_images())
        next(file for file in self.files("cas") if file.read_bytes().startswith(b"DDS ")).unlink()
        result = self.build(self.project(at(self.url)).with_images())
        self.assertEqual((result.json["built"], result.json["cached"]), (1, 2))


class Credentials(Case):
    def test_they_come_from_the_environment_or_the_users_file_and_are_never_shown(self) -> None:
        make_certificate(self.folder)
        guard = 'if ($http_authorization !~ "^(Bearer s3cret|Basic bWU6czNjcmV0)$") { return 401; }'
        address = f"localhost:{self.enterContext(nginx(self.folder / 'nginx', guard, tls=True)).port}"
        trust = {"SSL_CERT_FILE": str(self.folder / "server.pem")}

        def run(**variables: str) -> list[str]:
            project = self.project(at("https://" + address)).with_images(1)
            result = project.run("build", "--verbose", **variables)
            self.assertEqual(result.status, 0)
            kept = b"".join(file.read_bytes() for file in project.folder.rglob("*") if file.is_file())
            self.assertNotIn("s3cret", result.err + str(result.json) + kept.decode(errors="replace"))
            return result.warnings

        self.assertIn("certificate isn't trusted", run(SMELT_REMOTE_TOKEN="s3cret")[0])
        self.assertIn("refuses these credentials", run(SMELT_REMOTE_CACHE=f"https://you:s3cret@{address}", **trust)[0])
        self.assertEqual(run(SMELT_REMOTE_CACHE=f"https://me:s3cret@{address}", **trust), [])
        self.assertEqual(run(SMELT_REMOTE_TOKEN="s3cret", **trust), [])
        self.assertEqual(run(SMELT_REMOTE_HEADER="Authorization: Bearer s3cret", **trust), [])
        (self.folder / "config/smelt").mkdir(parents=True)
        (self.folder / "config/smelt/credentials.toml").write_text(
            f"\ufeff['{address}']\r\nuser = 'me'\r\npassword = 's3cret'\r\nca = '../../server.pem'")
        self.assertEqual(run(), [])

    def test_tools_do_not_get_them(self) -> None:
        project = self.project()
        project.write("content/a.txt", "text")
        project.write("content/a.txt.asset", """type = 'command'\nrun = ['sh', '-c', 'env > "$0"', '$(Output)']""")
        self.build(project, SMELT_REMOTE_TOKEN="s3cret", SMELT_REMOTE_HEADER="key: s3cret", OTHER="passed on")
        [product] = project.products().values()
        self.assertIn(b"passed on", product)
        self.assertNotIn(b"s3cret", product)

    def test_the_agent_does_not_tell_them(self) -> None:
        with http_server(lambda request: request.answer(404)) as url:
            project = self.project(at(url, "read_only = true")).with_images(1)
            agent = project.start("watch", "--port", "0", SMELT_REMOTE_TOKEN="s3cret")
            try:
                assert agent.stdout
                contact = json.loads(agent.stdout.readline())
                program = os.stat(os.environ["SMELT"])
                greeting = urllib.request.Request(
                    f"http://127.0.0.1:{contact['port']}/api/command"
                    f"?from={program.st_ino}-{program.st_size}-{program.st_mtime_ns}",
                    bytes(3), {"Authorization": "Bearer " + contact["token"]})
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(greeting) as response:
                    answer = response.read()
            finally:
                agent.send_signal(signal.SIGINT)
                agent.communicate()
        self.assertIn(b"SMELT_REMOTE_TOKEN", answer)
        self.assertNotIn(b"s3cret", answer)

    def test_a_project_may_not_hold_any(self) -> None:
        for settings in [at("https://me:s3cret@localhost"), "[remote]\ntoken = 's3cret'"]:
            result = self.project(settings).run("build")
            self.assertEqual(result.status, 2)
            self.assertIn("smelt.toml:2: error: credentials don't belong in a project", result.err)
            self.assertNotIn("s3cret", result.err)

    def test_mistakes_in_the_table_have_their_line(self) -> None:
        for line, message in [("cache = 'ftp://x'", "start it with"), ("cach = ''", "did you mean 'cache'"),
                              ("execute = 'http://x'", "grpc://"), ("jobs = 0", "from 1")]:
            result = self.project("[remote]\n" + line).run("build")
            self.assertEqual(result.status, 2)
            self.assertRegex(result.err, "smelt.toml:2: error: .*" + message)


class Faults(Case):
    def expect(self, url: str, warning: str, more: str = "") -> None:
        result = self.project(at(url, more)).with_images(40).run("build", "--werror")
        self.expect_local_finish(result, warning)
        self.assertEqual(result.json["built"], 40)

    def test_down(self) -> None:
        with closed_port() as port:
            for scheme in ["http", "grpc"]:
                self.expect(f"{scheme}://127.0.0.1:{port}", "can't be reached")
        self.expect(f"file://{self.folder}/not/mounted", "no such folder")

    def test_silent(self) -> None:
        def hang(request: Request) -> None:
            request.ending.wait()

        with http_server(hang) as url:
            self.expect(url, "didn't answer in 0.2 s", "timeout = 0.2")

    def test_dripping(self) -> None:
        def drip(request: Request) -> None:
            request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n")
            while not request.ending.wait(0.02):
                request.wfile.write(b"x")

        with http_server(drip) as url:
            self.expect(url, "is left out", "timeout = 0.2")

    def test_slow(self) -> None:
        def dawdle(request: Request) -> None:
            time.sleep(0.25)
            request.answer(404)

        with http_server(dawdle) as url:
            self.expect(url, "answer", "timeout = 2\nconnections = 2")

    def test_mostly_slow(self) -> None:
        turns = itertools.count(1)

        def dawdle(request: Request) -> None:
            time.sleep(0.3 if next(turns) % 5 else 0)
            request.answer(404)

        with http_server(dawdle) as url:
            self.expect(url, "answer", "timeout = 2\nconnections = 1\nread_only = true")

    def test_a_small_local_cache_keeps_what_waits_to_be_uploaded(self) -> None:
        has_ended = threading.Event()
        results: list[str] = []

        def hold_uploads(request: Request) -> None:
            if request.command != "GET":
                has_ended.wait(120)
            if request.command == "PUT" and request.path.startswith("/ac/"):
                results.append(request.path)
            request.answer(201 if request.command == "PUT" else 404)

        with http_server(hold_uploads) as url:
            project = self.project(at(url, "timeout = 1000\nupload_timeout = 1000")).with_images(20)
            build = project.start("build", SMELT_CACHE_MB="0")
            assert build.stderr
            next(line for line in build.stderr if "Still uploading" in line)
            has_ended.set()
            self.assertEqual(finish(build).status, 0)
        self.assertEqual(len(results), 20)

    def test_failing_is_tried_a_few_times(self) -> None:
        seen: list[str] = []

        def fail(request: Request) -> None:
            seen.append(request.path)
            request.answer(503)

        with http_server(fail) as url:
            self.expect(url, "HTTP status 503", "connections = 1\nretries = 3")
        self.assertEqual(seen, 4 * seen[:1])

    def test_full(self) -> None:
        with http_server(lambda request: request.answer(507 if request.command == "PUT" else 404)) as url:
            self.expect(url, "it is full")

    def test_killed_halfway(self) -> None:
        share = self.folder / "share"
        self.build(self.project(at(f"file://{share}")).with_images(40))
        left = threading.Semaphore(30)

        def serve_a_while(request: Request) -> None:
            if left.acquire(blocking=False):
                return request.answer(200, (share / request.path[1:]).read_bytes())
            request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nhalf")
            request.close_connection = True

        with http_server(serve_a_while) as url:
            result = self.project(at(url, "connections = 1")).with_images(40).run("build")
        self.expect_local_finish(result, "it broke off")
        self.assertEqual((result.json["cached"], result.json["built"]), (10, 30))

    def test_an_interrupt_amid_tls_transfers_ends_cleanly(self) -> None:
        make_certificate(self.folder)
        port = self.enterContext(nginx(self.folder / "nginx", tls=True)).port
        for turn in range(8):
            project = self.project(at(f"https://localhost:{port}/{turn}")).with_images(100)
            build = project.start("build", SSL_CERT_FILE=str(self.folder / "server.pem"))
            assert build.stderr
            build.stderr.readline()
            build.send_signal(signal.SIGINT)
            self.assertIn(finish(build).status, [0, 128 + signal.SIGINT, -signal.SIGINT])

    def test_uploads_hold_up_no_product_and_can_be_skipped(self) -> None:
        def hold_uploads(request: Request) -> None:
            if request.command == "PUT":
                request.ending.wait()
            request.answer(404)

        with http_server(hold_uploads) as url:
            self.expect(url, "still waited", "timeout = 1000\nupload_timeout = 0.1")
            project = self.project(at(url, "timeout = 1000\nupload_timeout = 1000")).with_images(40)
            build = project.start("build")
            eventually(lambda: len(list(project.folder.glob("game/pc/*.dds"))) == 40)
            self.assertIsNone(build.poll())
            build.send_signal(signal.SIGINT)
            self.assertIn(finish(build).status, [0, 128 + signal.SIGINT])
