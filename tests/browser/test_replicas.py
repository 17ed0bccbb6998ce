"""The documented nginx set-up, with two replicas, and the loss and return of one."""

import re
import shutil
import subprocess

from playwright.sync_api import expect

from benchmarks.harness import ROOT, free_port, serve, settle, wait_until_healthy


def test_a_reload_brings_the_work_back_after_a_replica_is_lost(visit, need, tmp_path):
    nginx = need(shutil.which("nginx"), "the replica test needs nginx on PATH")
    with serve() as first, serve() as second:
        port, site = free_port(), (ROOT / "docs/hosting.nginx.conf").read_text()
        site = re.sub(r":850([12])", lambda n: f":{(first if n[1] == '1' else second).port}", site)
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
        site = site.replace("add_header", "add_header X-Replica $upstream_addr; add_header")
        site = re.sub(r"(server 127[\d.:]+)", r"\1 max_fails=0", site)  # no ten seconds' rest
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}\n"
            f"http {{ access_log off; {folders}\n{site}}}"
        )
        proxy = subprocess.Popen([nginx, "-c", tmp_path / "nginx.conf", "-e", tmp_path / "errors"])
        try:
            base = f"http://127.0.0.1:{port}"
            wait_until_healthy(base)
            page = visit("draw", base=base)

            def replica():
                ask = "fetch('/_stcore/health').then((r) => r.headers.get('x-replica'))"
                return int(page.evaluate(ask).rpartition(":")[2])

            page.locator(".wm-paintable").click()
            expect(page).to_have_url(re.compile(r"world=z\."))
            page.get_by_role("link", name="Rollouts", exact=True).click()
            page.locator('input[aria-label="Sharpness β"]').press("End")
            expect(page).to_have_url(re.compile("beta=50"))
            settle(page)
            before, (pinned,) = page.locator(".wm-note").inner_text(), {replica() for _ in range(8)}
            assert "of 320 possible moves" in before, page.url

            (first if pinned == first.port else second).process.kill()
            page.reload()
            settle(page)
            assert replica() != pinned and page.locator(".wm-note").inner_text() == before

            with serve(port=pinned):
                assert pinned not in {replica() for _ in range(4)}
                page.get_by_text("The data, and the code that makes it").click()
                with page.expect_download() as download:
                    page.get_by_role("button", name="Download the whole result").click()
                assert download.value.path().read_text("utf-8-sig").count("\n") > 30
        finally:
            proxy.kill()
            proxy.wait()
