from gpuready._cli.main import main

main()
