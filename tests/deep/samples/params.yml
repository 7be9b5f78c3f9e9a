days: 0x3
staff: &all [Ann, Bo, Mary-Jo]
leave:
  - {who: Ann, on: 1}
