- insert:
    - id: toolcall-guard
      name: toolcall-guard/dsh
