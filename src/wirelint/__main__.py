from wirelint.cli.main import main

raise SystemExit(main())
