from foreread.cli import main

main()
