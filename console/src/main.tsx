import { createRoot } from 'react-dom/client';
import './styles/index.css';
import { App } from './shell/app';

createRoot(document.getElementById('root')!).render(<App />);
