# What needs no MPI, so that it is always tested.
cluster_library = static_library('brine-cluster', 'message.c', 'parcel.c', 'share.c', dependencies: core)
cluster = declare_dependency(link_with: cluster_library, include_directories: '.', dependencies: core)

open_mpi = dependency('ompi-c', required: get_option('mpi'), include_type: 'system')
mpi_sources = files('crew.c', 'main.c', 'post.c', 'proxy.c', 'serve.c')
