import os
import shutil
import signal
import socket
import tempfile
from pathlib import Path

from projects import Case, Project, finish
from servers import Running, bazel_worker, closed_port, compile_bazel_worker, eventually, make_certificate, nginx

COMPILED = ["0.tga", "lit.frag", "robot.glb", "robot_shell.png", "sail.gltf"]


class Farm(Case):
    home: Path
    classes: Path
    worker: Running

    @classmethod
    def setUpClass(cls) -> None:
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.classes = compile_bazel_worker(cls.home)
        cls.worker = cls.enterClassContext(bazel_worker(cls.classes, cls.home / "worker"))

    def farmed(self, more: str = "", worker: str | None = None, port: int | None = None) -> Project:
        """Each test has a pool of its own, so that it doesn't find another's results."""
        program = os.environ["SMELT"] if worker is None else worker
        return self.project(f"[remote]\nexecute = 'grpc://127.0.0.1:{port or self.worker.port}'\nlocal = false\n"
                            f"worker = '{program}'\ninstance = 'games/one'\nproperties.pool = '{self.id()}'\n"
                            + (more or "timeout = 60"))

    def script(self, text: str) -> str:
        path = self.folder / "worker.sh"
        path.write_text("#!/bin/sh\n" + text)
        path.chmod(0o755)
        return str(path)

    def test_the_worker_listens_on_loopback_only(self) -> None:
        rows = [line.split() for name in ["tcp", "tcp6"] if Path("/proc/net", name).exists()
                for line in Path("/proc/net", name).read_text().splitlines()[1:]]
        listening = [row[1].split(":")[0] for row in rows
                     if row[3] == "0A" and row[1].endswith(f":{self.worker.port:04X}")]
        self.assertEqual([address[-8:] for address in listening], [socket.inet_aton("127.0.0.1")[::-1].hex().upper()])

    def test_it_gives_the_same_bytes_as_a_local_build(self) -> None:
        local, farmed = self.project().with_everything(), self.farmed().with_everything()
        self.build(local)
        result = self.build(farmed)
        self.assertEqual(result.names("built", "farm"), COMPILED)
        self.assertIn("6 built (5 on the farm)", result.err)
        self.assertEqual(farmed.products(), local.products())
        notes = [note for note in farmed.run("explain", "robot.glb").json["assets"][0]["notes"] if "compiled" in note]
        self.assertTrue(any(".anim" in note or "clip" in note for note in notes), notes)
        self.assertTrue(all("on the farm" in note for note in notes), notes)

        farmed.forget()
        self.assertEqual(self.build(farmed).json["remote"]["executions"], 0)

    def test_the_worker_can_travel_with_the_action(self) -> None:
        result = self.build(self.farmed(worker="").with_images(2))
        self.assertEqual(result.json["remote"]["built"], 2)

    def test_discovered_inputs_are_sent_at_once_next_time_and_still_tracked(self) -> None:
        project = self.farmed().with_everything()
        self.assertGreaterEqual(self.build(project, "lit.frag").json["remote"]["executions"], 3)
        project.write_shader("0.25")
        self.assertEqual(self.build(project, "lit.frag").json["remote"]["executions"], 1)
        project.write("content/tint.glsl", "const float tint = 0.75;\n")
        self.assertEqual(self.build(project, "lit.frag").json["remote"]["executions"], 1)

        # A guess that the compiler didn't ask for is no dependency.
        project.write("content/light.glsl", "const float tint = 1.0;\n")
        self.build(project, "lit.frag")
        project.write("content/tint.glsl", "")
        self.assertEqual(self.build(project, "lit.frag").json["fresh"], 1)

    def test_tools_and_failures_are_left_to_this_machine(self) -> None:
        project = self.farmed().with_images(1)
        project.write("content/broken.tga", "no image")
        project.write("content/a.txt", "text")
        project.write("content/a.txt.asset", "type = 'command'\nrun = ['cp', '$(Input[0])', '$(Output)']")
        result = project.run("build")
        self.assertEqual((result.names("built"), result.names("built", "farm")), (["a.txt"], ["0.tga"]))
        self.assertEqual((result.names("failed"), result.warnings), (["broken.tga"], []))

    def test_local_cores_work_beside_it(self) -> None:
        project = self.farmed().with_images(24, 256)
        result = self.build(project, "-j1", SMELT_REMOTE_LOCAL="1")
        self.assertTrue(result.names("built") and result.names("built", "farm"), result.err)

    def test_idle_cores_take_over_what_is_late(self) -> None:
        stuck = self.script(f"while [ -d {self.folder} ]; do sleep 0.1; done")
        project = self.farmed("timeout = 6\njobs = 4", stuck).with_images(24, 256)
        result = project.run("build", "-j1", SMELT_REMOTE_LOCAL="1")
        self.assertEqual((result.status, len(result.names("built"))), (0, 24), result.err)

    def test_an_action_outlasts_a_proxy_that_cuts_silent_streams(self) -> None:
        self.build(self.farmed().with_images(1))
        impatient = f"location ~ /Execute$ {{ grpc_read_timeout 4s; grpc_pass 127.0.0.1:{self.worker.port}; }}"
        port = self.enterContext(nginx(self.folder / "nginx", impatient, grpc_port=self.worker.port)).port
        slow = self.script(f"""sleep 5; exec {os.environ["SMELT"]} "$@" """)
        result = self.build(self.farmed(worker=slow, port=port).with_images(1))
        self.assertEqual((result.names("built", "farm"), result.json["remote"]["executions"]), (["0.tga"], 1))

    def test_a_farm_without_the_right_smelt_costs_one_warning(self) -> None:
        other = f"""sed -i '0,/[0-9a-f]\\{{16\\}}/s//0123456789abcdef/' order; exec {os.environ["SMELT"]} "$@" """
        for text, warning in [("echo not installed >&2; exit 127", "not installed"), (other, "another version")]:
            result = self.farmed(worker=self.script(text)).with_images().run("build")
            self.expect_local_finish(result, warning)
            self.assertEqual(len(result.names("built")), 3)

    def test_a_forged_verdict_is_rejected(self) -> None:
        honest = self.project().with_images(1)
        self.build(honest)
        for seed, forgery in enumerate(["s/DDS /XXX /", "s/\\x01\\x04[.]dds/\\x03\\x04..\\/x/"]):
            worker = self.script(f"""{os.environ["SMELT"]} "$@" && LC_ALL=C sed -i '{forgery}' verdict""")
            project = self.farmed(f"timeout = 60\nproperties.round = '{seed}'", worker).with_images(1)
            self.expect_local_finish(project.run("build"), "was rejected")
            self.assertEqual(project.products(), honest.products())

    def test_it_serves_as_a_team_cache_too(self) -> None:
        settings = f"[remote]\ncache = 'grpc://127.0.0.1:{self.worker.port}'\ntimeout = 60"
        first, second = (self.project(settings).with_everything().with_images(1, 2048) for _ in range(2))
        self.build(first, "--set", "quality=fast")
        self.assertEqual(self.build(second, "--set", "quality=fast").names("cached", "team cache"), COMPILED)
        self.assertTrue(second.products() == first.products())

    def test_tls_and_credentials(self) -> None:
        make_certificate(self.folder)
        guard = 'if ($http_x_api_key != "s3cret") { return 401; }'
        port = self.enterContext(nginx(self.folder / "nginx", guard, tls=True, grpc_port=self.worker.port)).port
        url, trust = f"grpcs://localhost:{port}", str(self.folder / "server.pem")
        for key, authority, warning in [("s3cret", "", "can't be reached"), ("wrong", trust, "refuses these")]:
            result = self.farmed().with_images(1).run("build", SMELT_REMOTE_EXECUTE=url, SSL_CERT_FILE=authority,
                                                      SMELT_REMOTE_HEADER="X-Api-Key: " + key)
            self.expect_local_finish(result, warning)
        result = self.build(self.farmed().with_images(1), SMELT_REMOTE_EXECUTE=url, SSL_CERT_FILE=trust,
                            SMELT_REMOTE_HEADER="X-Api-Key: s3cret")
        self.assertEqual(result.names("built", "farm"), ["0.tga"])

    def test_without_the_relay_the_build_goes_on(self) -> None:
        project = self.farmed().with_images()
        original = os.environ["SMELT"]
        os.environ["SMELT"] = str(shutil.copy(original, self.folder))
        try:
            self.expect_local_finish(project.run("build"), "smelt-grpc', which isn't installed")
        finally:
            os.environ["SMELT"] = original

    def test_a_farm_that_is_down_costs_one_warning(self) -> None:
        with closed_port() as port:
            self.expect_local_finish(self.farmed(port=port).with_images(9).run("build"), "can't be reached")

    def test_interrupts_and_a_farm_that_freezes_or_dies_halfway(self) -> None:
        started = self.folder / "started"
        stuck = self.script(f"touch {started}; while [ -d {self.folder} ]; do sleep 0.1; done")
        for fault in [signal.SIGINT, signal.SIGSTOP, signal.SIGKILL]:
            with bazel_worker(self.classes, self.folder / fault.name) as own:
                started.unlink(missing_ok=True)
                self.build(self.farmed(port=own.port).with_images(1))
                project = self.farmed("timeout = 5" if fault == signal.SIGSTOP else "", stuck, own.port).with_images()
                build = project.start("build")
                eventually(lambda: started.exists() or build.poll() is not None)
                os.kill(build.pid if fault == signal.SIGINT else own.process.pid, fault)
                result = finish(build)
            if fault == signal.SIGINT:
                self.assertEqual((result.status, result.warnings), (128 + fault, []))
            else:
                self.expect_local_finish(result, "is left out")
                self.assertEqual(len(result.names("built")), 3)
