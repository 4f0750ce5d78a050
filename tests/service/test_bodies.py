import socket

import pytest

JSON = {"Content-Type": "application/json"}


def test_a_wrong_type_is_told_the_right_ones(toy_service):
    plain = toy_service.client.post("/v1/beliefs", files={"table": b"a"})
    table = toy_service.client.post("/v1/forms", content="a", headers={"Content-Type": "text/csv"})
    assert (plain.status_code, table.status_code) == (415, 415)
    assert plain.json()["detail"].endswith("Send application/json.")
    assert "application/json or multipart/form-data" in table.json()["detail"]


def test_a_charset_is_fine(toy_service):
    headers = {"Content-Type": "Application/JSON; charset=utf-8"}
    response = toy_service.client.post("/v1/beliefs", content="{}", headers=headers)
    assert response.json() == {"size": 2}


def test_a_huge_body_is_refused_before_it_is_sent(toy_service):
    with socket.create_connection(("127.0.0.1", toy_service.port), timeout=10) as connection:
        connection.sendall(
            b"POST /v1/forms HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
            b"Content-Type: application/json\r\nContent-Length: 9000000000\r\n\r\n"
        )
        with connection.makefile("rb") as stream:
            response = stream.read()
    assert response.startswith(b"HTTP/1.1 413")
    assert b"256 MB (EIGMIX_MAX_BODY_MB)" in response


@pytest.mark.parametrize(("extra", "status"), [(b"", 200), (b" ", 413)])
def test_a_body_of_unstated_length_has_the_same_limit(toy_service, extra, status):
    chunks = iter([b" " * 2**20] * 16 + [extra])
    assert (
        toy_service.client.post("/v1/beliefs", content=chunks, headers=JSON).status_code == status
    )


def test_a_form_may_hold_thousands_of_files_but_not_any_number(toy_service):
    files = [("table", (f"{number}.csv", b"a,b")) for number in range(10_001)]
    response = toy_service.client.post("/v1/forms", files=files[:5000], data={"o": "x" * 10**6})
    assert response.json() == {"size": 1_015_000, "files": [name for _, (name, _) in files[:5000]]}
    response = toy_service.client.post("/v1/forms", files=files)
    assert response.status_code == 413
    assert "10,000 files" in response.json()["detail"]


@pytest.mark.parametrize("parameters", ["", "; boundary=edge"])
def test_a_broken_form_is_unreadable(toy_service, parameters):
    headers = {"Content-Type": f"multipart/form-data{parameters}"}
    assert toy_service.client.post("/v1/forms", content="junk", headers=headers).status_code == 400
