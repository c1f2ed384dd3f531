from anfis_cli.cli.app import main

main()
