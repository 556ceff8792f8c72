// The twin of index/fields.py.

export const TITLE = 0;
export const ALIAS = 1;
export const KEYWORD = 2;
export const SLUG = 3;
export const TAGS = 4;
export const DESCRIPTION = 5;
export const LOCATION = 6;
export const HEADING = 7;
export const OUTLINE = 8;
export const DEFINED = 9;
export const BODY = 10;
export const CODE = 11;
export const LINK = 12;
export const FIELDS = 13;
