from c45ens.cli.main import main

main(prog_name="c45ens")
