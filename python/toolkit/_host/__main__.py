"""Started by its path, as `python3 __main__.py MODEL PATIENCE`, from wherever `toolkit` has put the package."""

import os
import sys

if sys.hexversion < 0x030800F0:
    sys.exit("a rules file needs Python 3.8 or later")
# The package comes first, so that neither a `toolkit.py` of the user's nor an installed version is taken for it.
HERE = os.path.dirname(os.path.abspath(__file__))
sys.path = [os.path.dirname(os.path.dirname(HERE))] + [folder for folder in sys.path if folder != HERE]
# The package lies in toolkit's own cache, and compiling it at each start would double the time that a start takes.
sys.dont_write_bytecode = False

from toolkit._host.server import main

main(sys.argv[1], float(sys.argv[2]))
