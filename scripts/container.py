"""Running an image without a container engine, with the settings that the image itself gives."""

import json
import subprocess
from contextlib import contextmanager

# As an engine would: the volume, /dev and a /tmp in memory, on a root that cannot be written.
_ENTER = """
root=$1 volume=$2 place=$3 && shift 3
mount --bind "$root" "$root"
mount --bind "$volume" "$root$place"
mount --rbind /dev "$root/dev"
mount -t tmpfs tmpfs "$root/dev/shm"
mount -t tmpfs tmpfs "$root/tmp"
mount -t proc proc "$root/proc"
mount -o remount,bind,ro "$root"
exec "$@"
"""


def _buildah(*words):
    return subprocess.check_output(["buildah", *words], text=True).strip()


@contextmanager
def container_of(image, volume):
    """`volume` is an empty folder, which hides whatever the image has in its place."""
    name = _buildah("from", "--pull-never", image)
    try:
        config = json.loads(_buildah("inspect", "--type", "image", image))["Docker"]["config"]
        yield Container(_buildah("mount", name), config, volume)
    finally:
        _buildah("rm", name)


class Container:
    def __init__(self, root, config, volume):
        self.root, self.config, self.volume = root, config, volume
        self.user, self.group = map(int, config["User"].split(":"))

    def command(self, *arguments, entrypoint=None, env=()):
        """Like `docker run`. Its one child is process 1, whose end ends all the others."""
        (place,) = self.config["Volumes"]
        return [
            *("unshare", "--mount", "--pid", "--fork", "--kill-child"),
            *("sh", "-ec", _ENTER, "sh", self.root, self.volume, place),
            *("unshare", f"--root={self.root}", f"--wd={self.config['WorkingDir']}"),
            *(f"--setuid={self.user}", f"--setgid={self.group}"),
            *("env", "-i", f"HOME={place}", *self.config["Env"], *env),
            *(entrypoint or self.config["Entrypoint"]),
            *arguments,
        ]

    def run(self, *arguments, env=()):
        """The output of a command that must succeed."""
        return subprocess.check_output(self.command(*arguments, env=env), text=True, timeout=600)

    def is_healthy(self, env=()):
        _, *check = self.config["Healthcheck"]["Test"]
        command = self.command(entrypoint=check, env=env)
        return subprocess.run(command, capture_output=True, timeout=60).returncode == 0
