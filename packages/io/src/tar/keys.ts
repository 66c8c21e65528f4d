/** The column whose value begins the name of each of a record's files. */
export const KEY = "__key__"
