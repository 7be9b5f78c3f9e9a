import os

import platformdirs
from hypothesis import HealthCheck, settings

# Apart from the developer's own machine code. It lasts, and all processes share it, so a kernel is compiled once.
os.environ.setdefault("QUEENSIDE_CACHE", platformdirs.user_cache_dir("queenside-tests"))

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")
