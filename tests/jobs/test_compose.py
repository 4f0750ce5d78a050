"""What can be checked of docker-compose.yml without a Docker engine."""

import yaml

from tests.support import finished
from tests.support.deployment import ROOT
from tests.support.toys.play import submit

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_only_the_api_has_a_network_and_it_is_published_on_loopback():
    assert [name for name in SERVICES if SERVICES[name].get("network_mode") != "none"] == ["api"]
    assert [port.split(":")[0] for port in SERVICES["api"]["ports"]] == ["127.0.0.1"]


def test_its_socket_urls_reach_real_servers(servers, postgres):
    env = SERVICES["api"]["environment"]
    database = servers.env["EIGMIX_DATABASE_URL"].rpartition("/")[2]
    settings = dict.fromkeys(env, "") | {
        "EIGMIX_BROKER_URL": env["EIGMIX_BROKER_URL"].replace("/run/redis", servers.redis.folder),
        "EIGMIX_DATABASE_URL": env["EIGMIX_DATABASE_URL"]
        .replace("/eigmix?", f"/{database}?")
        .replace("/run/postgresql", f"{postgres.folder}&port={postgres.port}"),
        "EIGMIX_LEASE_SECONDS": "600",  # So that only a wake-up can start the job.
    }
    api = servers.start("api", **settings).client
    servers.start("worker", **settings)
    assert finished(api, submit(api), seconds=60)["state"] == "succeeded"
    assert not servers.data.exists()
