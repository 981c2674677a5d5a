import sys

from graphkb.cli.main import main

sys.exit(main())
