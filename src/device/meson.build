sources += files('choose.c', 'cpu.c', 'cuda.c', 'device.c', 'host.c', 'loan.c', 'queue.c', 'symbols.c')
