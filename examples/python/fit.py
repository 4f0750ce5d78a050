"""Fits the simulated example data with httpx, prints the contrasts, and opens the draws in ArviZ.

It writes draws.nc and report.html in the working folder.
"""

import os
import sys
from pathlib import Path

import arviz
import httpx

DATA = Path(__file__).parents[1] / "data"


def stop_on_error(response: httpx.Response) -> None:
    if response.is_error:
        sys.exit(response.read().decode())  # It says where the fault is, and what would mend it.


token = os.environ.get("EIGMIX_TOKEN")
with httpx.Client(
    base_url=os.environ.get("EIGMIX_URL", "http://127.0.0.1:8000"),
    headers={"Authorization": f"Bearer {token}"} if token else {},
    event_hooks={"response": [stop_on_error]},
    timeout=120,
) as service:
    files = [("table", (path.name, path.read_bytes())) for path in sorted(DATA.glob("trials/*"))]
    files.append(("participants", ("children.csv", (DATA / "children.csv").read_bytes())))
    fields = {"group_by": ["age"], "options": (DATA / "options.json").read_text()}
    fit = service.post("/v1/fits", files=files, data=fields).json()

    path = f"/v1/fits/{fit['id']}"
    while not fit["finished_at"]:
        fit = service.get(path, params={"wait": 30}).json()
    if fit["state"] != "succeeded":
        sys.exit(f"The fit's state is {fit['state']}: {fit['error']}")
    if not fit["result"]["converged"]:
        sys.exit(f"The fit did not converge: {fit['result']['warnings']}")

    Path("draws.nc").write_bytes(service.get(f"{path}/draws").content)
    Path("report.html").write_bytes(service.get(f"{path}/report").content)

for phase, lists in fit["result"]["phases"].items():
    for row in lists["contrasts"]:
        interval = "{mean:5.2f} [{hdi_low:5.2f}, {hdi_high:5.2f}]".format_map(row)
        print(f"{phase:8}  age {row['group']['age']}  {row['comparison']:11}  {interval}")

# Any other quantity comes from the draws.
perm = arviz.from_netcdf("draws.nc")["posterior"]["share_learning"].sel(strategy="PERM")
doubled = perm.sel(group="age=7") > 2 * perm.sel(group="age=5")
print(f"P(searching by PERM is over twice as common at 7 as at 5) = {float(doubled.mean()):.2f}")
