bodies:
  - shapes:
      - circle: 0,5
