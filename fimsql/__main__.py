from fimsql.cli import main

main()
