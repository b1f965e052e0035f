import sys

from leastline.cli.main import start

sys.exit(start())
