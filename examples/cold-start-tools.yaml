- name: image_zoom_in_tool
  description: Show one region of the first image more closely.
  parameters:
    type: object
    properties:
      bbox_2d:
        { type: array, items: { type: number }, description: "The region as [x1, y1, x2, y2] on a 0-1000 scale." }
    required: [bbox_2d]
- name: computer_use
  description: Act on the screen that the first image shows.
  parameters:
    type: object
    properties:
      action: { type: string, description: "Such as left_click." }
      coordinate: { type: array, items: { type: number }, description: "The point as [x, y] on a 0-1000 scale." }
    required: [action]
