from wirelint_server.main import main

main()
