import sys

from leastline.cli.main import main

sys.exit(main())
