"""Makes this folder the place where pip installs in Glassbox's sandbox."""
import os
import site
import sys


def _add_the_persons_packages():
    base = os.environ.get("GLASSBOX_PYTHONUSERBASE")
    if base and site.USER_SITE in sys.path:
        at, known = sys.path.index(site.USER_SITE) + 1, len(sys.path)
        site.addsitedir(os.path.join(base, os.path.relpath(site.USER_SITE, site.USER_BASE)))
        sys.path[at:] = sys.path[known:] + sys.path[at:known]


def _tell_pip_what_is_writable():
    # pip comes here only if access() refuses it the interpreter's folder, and access() knows nothing of Landlock.
    argv, access = getattr(sys, "argv", []), os.access
    if "install" in argv and sys.prefix == sys.base_prefix and (argv[0] == "-m" or os.path.basename(argv[0]).startswith("pip")):
        os.access = lambda path, mode, **more: access(path, mode, **more) and not (mode & os.W_OK and str(path).startswith(sys.prefix + os.sep) and str(path).endswith("-packages"))


_add_the_persons_packages()
_tell_pip_what_is_writable()
