- name: click
  description: Click a point on the screen.
  parameters:
    type: object
    properties:
      point: { type: array, items: { type: number }, description: "The point as [x, y] in pixels." }
    required: [point]
- name: finish
  description: Say that the goal is reached.
  parameters: { type: object, properties: {} }
