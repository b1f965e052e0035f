"""Run every benchmark, or those named: python -m benchmarks [single] [command] [bulk] [growth] [cluster] [page]."""

import subprocess
import sys

# Each gets a process of its own, so that none inherits another's memory or idle threads.
for name in sys.argv[1:] or ("single", "command", "bulk", "growth", "cluster", "page"):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
