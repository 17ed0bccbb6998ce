"""The documented nginx set-up, with two replicas, and the loss of one."""

import re
import shutil
import subprocess

from playwright.sync_api import expect

from benchmarks.harness import ROOT, free_port, serve, settle, wait_until_healthy


def test_a_reload_brings_the_work_back_after_a_replica_is_lost(visit, need, tmp_path):
    nginx = need(shutil.which("nginx"), "the replica test needs nginx on PATH")
    with serve() as first, serve() as second:
        port, site = free_port(), (ROOT / "docs/hosting.nginx.conf").read_text()
        site = site.replace(":8501;", f":{first.port};").replace(":8502;", f":{second.port};")
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
        site = site.replace("add_header", "add_header X-Replica $upstream_addr; add_header")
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
            before, (pinned,) = page.locator(".wm-say").inner_text(), {replica() for _ in range(8)}
            assert "of 320 transitions" in before

            (first if pinned == first.port else second).process.kill()
            page.reload()
            settle(page)
            assert replica() != pinned and page.locator(".wm-say").inner_text() == before
        finally:
            proxy.kill()
            proxy.wait()
