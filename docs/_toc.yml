root: README
defaults: {hidden: true}
subtrees:
  - caption: Start
    entries: [{file: building}, {file: core}]
  - caption: Tutorials
    entries:
      - file: tutorials/structure-factor
      - file: tutorials/lamellae
      - file: tutorials/polymer
      - file: tutorials/quenched-scale
  - caption: Guides
    entries:
      - file: fourier
      - file: lb
        entries: [{file: lb_suspension}, {file: lb_files}, {file: lb_fields}]
      - file: gauge
        entries: [{file: hmc}, {file: ensembles}, {file: gauge-files}]
      - file: reduce
      - file: mpi
  - caption: From other languages and codes
    entries: [{file: python}, {file: c}, {file: fortran}, {file: lammps}, {file: milc}, {file: porting}]
  - caption: Look up
    entries:
      - file: reference/README
        entries: [{glob: "reference/[a-z]*"}]
      - file: performance
        entries: [{file: benchmarks}]
      - file: architecture
