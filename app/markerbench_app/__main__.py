from markerbench_app.main import main

raise SystemExit(main())
