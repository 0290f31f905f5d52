<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="es_ES">
<context>
    <name></name>
    <message>
        <source>Logo</source>
        <translation>Logotipo</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Borrar</translation>
    </message>
    <message>
        <source>Space</source>
        <translation>Espacio</translation>
    </message>
    <message>
        <source>Letters</source>
        <translation>Letras</translation>
    </message>
    <message>
        <source>Digits</source>
        <translation>Cifras</translation>
    </message>
    <message>
        <source>Your number</source>
        <translation>Su número</translation>
    </message>
    <message>
        <source>Type your member number, or hold your badge to the reader.</source>
        <translation>Escriba su número de socio o acerque su tarjeta al lector.</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Aceptar</translation>
    </message>
    <message>
        <source>Your name</source>
        <translation>Su nombre</translation>
    </message>
    <message>
        <source>We keep your name and the time, so that we know who is in the building.</source>
        <translation>Guardamos su nombre y la hora para saber quién está en el edificio.</translation>
    </message>
    <message>
        <source>Operator’s PIN</source>
        <translation>PIN del personal</translation>
    </message>
    <message>
        <source>To leave the kiosk screen</source>
        <translation>Para salir de la pantalla del quiosco</translation>
    </message>
    <message>
        <source>Unlock</source>
        <translation>Desbloquear</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
    <message>
        <source>One moment…</source>
        <translation>Un momento…</translation>
    </message>
    <message>
        <source>Offline: visits are kept and sent later</source>
        <translation>Sin conexión: las visitas se enviarán más tarde</translation>
    </message>
    <message>
        <source>Too many wrong PINs.</source>
        <translation>Demasiados PIN incorrectos.</translation>
    </message>
    <message>
        <source>Wrong PIN.</source>
        <translation>PIN incorrecto.</translation>
    </message>
    <message>
        <source>Please go to the desk.</source>
        <translation>Diríjase a recepción, por favor.</translation>
    </message>
    <message>
        <source>Use your number, or go to the desk.</source>
        <translation>Use su número o diríjase a recepción.</translation>
    </message>
    <message>
        <source>The camera is not working</source>
        <translation>La cámara no funciona</translation>
    </message>
    <message>
        <source>Waiting for the server</source>
        <translation>Esperando al servidor</translation>
    </message>
    <message>
        <source>Out of service</source>
        <translation>Fuera de servicio</translation>
    </message>
    <message>
        <source>Too many tries</source>
        <translation>Demasiados intentos</translation>
    </message>
    <message>
        <source>The desk has been called</source>
        <translation>Hemos avisado a recepción</translation>
    </message>
    <message>
        <source>Please wait here.</source>
        <translation>Espere aquí, por favor.</translation>
    </message>
    <message>
        <source>Nobody is at the desk</source>
        <translation>No hay nadie en recepción</translation>
    </message>
    <message>
        <source>Please look for a member of staff.</source>
        <translation>Busque a alguien del personal.</translation>
    </message>
    <message>
        <source>Sorry, that did not work</source>
        <translation>Lo sentimos, no ha funcionado</translation>
    </message>
    <message>
        <source>Check in here</source>
        <translation>Registre aquí su entrada</translation>
    </message>
    <message>
        <source>Check out here</source>
        <translation>Registre aquí su salida</translation>
    </message>
    <message>
        <source>Check in or out here</source>
        <translation>Registre su entrada o salida</translation>
    </message>
    <message>
        <source>Welcome</source>
        <translation>Le damos la bienvenida</translation>
    </message>
    <message>
        <source>Goodbye</source>
        <translation>Hasta pronto</translation>
    </message>
    <message>
        <source>Hello</source>
        <translation>Hola</translation>
    </message>
    <message>
        <source>You are checked in.</source>
        <translation>Entrada registrada.</translation>
    </message>
    <message>
        <source>You are checked out.</source>
        <translation>Salida registrada.</translation>
    </message>
    <message>
        <source>Your visit is recorded.</source>
        <translation>Visita registrada.</translation>
    </message>
    <message>
        <source>Your visit could not be recorded. Please tell the desk.</source>
        <translation>No se ha podido registrar su visita. Avise en recepción.</translation>
    </message>
    <message>
        <source>Turn your head to the left</source>
        <translation>Gire la cabeza a la izquierda</translation>
    </message>
    <message>
        <source>Turn your head to the right</source>
        <translation>Gire la cabeza a la derecha</translation>
    </message>
    <message>
        <source>Sorry, we didn’t see that turn</source>
        <translation>Lo sentimos, no hemos visto el giro</translation>
    </message>
    <message>
        <source>If turning is hard, use your number or go to the desk.</source>
        <translation>Si le cuesta girar, use su número o diríjase a recepción.</translation>
    </message>
    <message>
        <source>Please see the desk</source>
        <translation>Pase por recepción, por favor</translation>
    </message>
    <message>
        <source>We will help you there.</source>
        <translation>Allí le atenderemos.</translation>
    </message>
    <message>
        <source>Are you arriving or leaving?</source>
        <translation>¿Entra o sale?</translation>
    </message>
    <message>
        <source>Look straight at the camera.</source>
        <translation>Mire de frente a la cámara.</translation>
    </message>
    <message>
        <source>Come a little closer.</source>
        <translation>Acérquese un poco.</translation>
    </message>
    <message>
        <source>Stand in front of the camera.</source>
        <translation>Colóquese frente a la cámara.</translation>
    </message>
    <message>
        <source>Come closer</source>
        <translation>Acérquese</translation>
    </message>
    <message>
        <source>Let your head fill the circle.</source>
        <translation>Su cabeza debe llenar el círculo.</translation>
    </message>
    <message>
        <source>Step to the middle</source>
        <translation>Colóquese en el centro</translation>
    </message>
    <message>
        <source>Sorry, we don’t recognise you</source>
        <translation>Lo sentimos, no le reconocemos</translation>
    </message>
    <message>
        <source>This looks like a picture</source>
        <translation>Esto parece una foto</translation>
    </message>
    <message>
        <source>Come in person, or go to the desk.</source>
        <translation>Preséntese en persona o diríjase a recepción.</translation>
    </message>
    <message>
        <source>Stand at arm’s length, with nothing in the way.</source>
        <translation>Colóquese a un brazo de distancia, sin nada delante.</translation>
    </message>
    <message>
        <source>Come up one at a time.</source>
        <translation>Acérquense de uno en uno.</translation>
    </message>
    <message>
        <source>Move to the middle of the picture.</source>
        <translation>Sitúese en el centro de la imagen.</translation>
    </message>
    <message>
        <source>It is too dark. Turn towards the light.</source>
        <translation>Hay poca luz. Gírese hacia la luz.</translation>
    </message>
    <message>
        <source>Step out of the direct light.</source>
        <translation>Apártese de la luz directa.</translation>
    </message>
    <message>
        <source>Uncover your nose and mouth.</source>
        <translation>Descúbrase la nariz y la boca.</translation>
    </message>
    <message>
        <source>Hold still.</source>
        <translation>No se mueva.</translation>
    </message>
    <message>
        <source>Slowly, until the ring is full.</source>
        <translation>Despacio, hasta completar el anillo.</translation>
    </message>
    <message>
        <source>Try again in %1 s.</source>
        <translation>Vuelva a intentarlo en %1 s.</translation>
    </message>
    <message>
        <source>Use my number</source>
        <translation>Usar mi número</translation>
    </message>
    <message>
        <source>I’m a guest</source>
        <translation>Vengo de visita</translation>
    </message>
    <message>
        <source>Call for help</source>
        <translation>Pedir ayuda</translation>
    </message>
    <message>
        <source>I’m arriving</source>
        <translation>Entro</translation>
    </message>
    <message>
        <source>I’m leaving</source>
        <translation>Salgo</translation>
    </message>
    <message>
        <source>This kiosk uses face recognition and keeps pictures only of those who have agreed to it. To do without, use your number or badge, or go to the desk.</source>
        <translation>Este quiosco usa reconocimiento facial y solo guarda la imagen de quienes lo han aceptado. Si prefiere no usarlo, use su número o su tarjeta, o diríjase a recepción.</translation>
    </message>
    <message>
        <source>Change the language</source>
        <translation>Cambiar de idioma</translation>
    </message>
    <message>
        <source>Leave the kiosk screen</source>
        <translation>Salir de la pantalla del quiosco</translation>
    </message>
    <message>
        <source>Camera picture</source>
        <translation>Imagen de la cámara</translation>
    </message>
    <message>
        <source>Your badge was not read. Please try again.</source>
        <translation>No se ha leído su tarjeta. Inténtelo de nuevo.</translation>
    </message>
</context>
</TS>
