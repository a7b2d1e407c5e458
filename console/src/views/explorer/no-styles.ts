/**
 * Stands in for react-style-singleton, through which GraphiQL's menus and dialogs would add a style element
 * to hide the page's scroll bar. The content security policy forbids such elements.
 */
export const styleSingleton = () => () => null;
