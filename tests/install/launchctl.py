"""A stand-in for launchctl with one job. It runs what the plist says, and restarts nothing by itself.

As on macOS, `bootout` returns at once, and the job stays listed and cannot be started until a while after it has ended.
"""

import json, os, pathlib, plistlib, signal, subprocess, sys, time

LINGER_SECONDS = 1.5

home = pathlib.Path(os.environ["HOME"])
verb, *rest = sys.argv[1:]
logged_out = (home / "logged out").exists()
with open(home / "calls", "a") as calls:
    print(verb, *rest, file=calls)
record = home / "job.json"
job = json.loads(record.read_text()) if record.exists() else None


def is_running():
    state = subprocess.run(["/bin/ps", "-o", "stat=", "-p", str(job["pid"])], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def start(plist):
    null = subprocess.DEVNULL
    env = {"HOME": str(home), **plist["EnvironmentVariables"]}
    child = subprocess.Popen(plist["ProgramArguments"], env=env, stdin=null, stdout=null, stderr=null, start_new_session=True)
    record.write_text(json.dumps({"plist": plist, "pid": child.pid}))


def stop():
    if is_running():
        os.kill(job["pid"], signal.SIGTERM)
    while is_running():
        time.sleep(0.01)


is_leaving = job and "listed_until" in job
if is_leaving and time.time() > job["listed_until"] and not is_running():
    record.unlink(missing_ok=True)
    job = None

domain = f"gui/{os.getuid()}"
if verb == "managername":
    if logged_out:
        sys.exit("Could not get manager name.")
    print("Aqua")
elif verb == "bootstrap":
    if job:
        sys.exit("Bootstrap failed: 5: Input/output error")
    start(plistlib.loads(pathlib.Path(rest[1]).read_bytes()))
elif verb == "enable" or rest == [domain]:
    pass
elif not job or rest[-1] != f"{domain}/{job['plist']['Label']}":
    sys.exit("Could not find service in domain")
elif is_leaving:
    if verb != "print":
        sys.exit("37: Operation already in progress")
    print("\tstate = SIGTERMed")
elif verb == "print":
    print(f"\tstate = running\n\tpid = {job['pid']}" if is_running() else "\tstate = not running")
elif verb == "bootout":
    if is_running():
        os.kill(job["pid"], signal.SIGTERM)
    record.write_text(json.dumps({**job, "listed_until": time.time() + LINGER_SECONDS}))
elif verb == "kickstart":
    if "-k" in rest:
        stop()
    if not is_running():
        start(job["plist"])
else:
    sys.exit(f"Unrecognized subcommand: {verb}")
