from hoopbook.cli import main

raise SystemExit(main())
